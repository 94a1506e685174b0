package dev.inlay;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Heap memory that scans and writers share. Each holds an {@link Account} and books its large buffers before it
 * allocates them. Once the budget {@linkplain #isTight() is tight}, scans stop reading ahead and writers end row groups
 * early. Jobs that the heap cannot hold all at once take turns. A job fails if it alone needs more than the limit, or if
 * its turn does not come in time.
 */
public final class MemoryBudget {
    private static final MemoryBudget SHARED =
            new MemoryBudget(MemoryPolicy.DEFAULT_BUDGET.of(MemoryPolicy.HEAP_BYTES));
    private static final String WAY_OUT = "; raise it with withMemoryBudget in the options, or with a larger heap";

    private final long limit;
    private final long ceiling;
    private final AtomicLong used = new AtomicLong();
    private final AtomicLong rounding = new AtomicLong();
    private int accounts;
    private volatile long share;
    private volatile long tightAbove;

    private MemoryBudget(long limit) {
        this.limit = limit;
        this.share = limit;
        this.tightAbove = MemoryPolicy.TIGHT.of(limit);
        this.ceiling = Math.max(limit, MemoryPolicy.FULL_HEAP.of(MemoryPolicy.HEAP_BYTES));
    }

    /** The default of all scans and writers in this JVM: most of the maximum heap. */
    public static MemoryBudget shared() {
        return SHARED;
    }

    /** A new budget, shared by all that are given it. */
    public static MemoryBudget ofBytes(long limit) {
        if (limit <= 0) {
            throw new IllegalArgumentException("A memory budget must be positive, not " + limit);
        }
        return new MemoryBudget(limit);
    }

    /** The most bytes that one job may book. */
    public long limit() {
        return limit;
    }

    /** Bytes booked by all open accounts. */
    public long used() {
        return used.get();
    }

    /** The most that the booked bytes take of the heap, where large arrays are {@linkplain MemoryPolicy#footprint rounded up}. */
    public long footprint() {
        return used.get() + rounding.get();
    }

    /** Whether so much is booked that memory held only for speed should be given up. */
    public boolean isTight() {
        return headroom() < 0;
    }

    /** The bytes left until the budget is tight. */
    public long headroom() {
        return tightAbove - used.get();
    }

    /** The limit divided among the open accounts. Jobs size their working buffers by it, so that hundreds fit. */
    public long share() {
        return share;
    }

    /** An account for one job, which must close it. */
    public Account open() {
        Account account = new Account(this, null, 1);
        countAccounts(1);
        return account;
    }

    /** An account for what is kept between jobs. It does not make their {@linkplain #share() shares} smaller. */
    public Account openIdle() {
        return new Account(this, null, 0);
    }

    /** What a job throws, once it has let go of its memory, if the heap could not give what this budget allowed. */
    public LimitExceededException exhausted(OutOfMemoryError cause) {
        return new LimitExceededException(
                "The heap of " + MemoryPolicy.HEAP_BYTES + " bytes has no room for what the memory budget of " + limit
                        + " allows; run with a larger heap, or set a lower budget with withMemoryBudget in the options",
                cause);
    }

    /** Returns what an account holds. It must not refer to the account, or that would never be collected. */
    private record Refund(MemoryBudget budget, AtomicLong held, AtomicLong rounding, int jobs) implements Runnable {
        @Override
        public void run() {
            budget.used.addAndGet(-held.getAndSet(0));
            budget.rounding.addAndGet(-rounding.getAndSet(0));
            budget.countAccounts(-jobs);
        }
    }

    private synchronized void countAccounts(int change) {
        accounts += change;
        share = limit / Math.max(1, accounts);
        tightAbove = MemoryPolicy.tightAbove(limit, accounts);
    }

    /** What one scan or writer holds. Thread-safe. Closing it, or losing it to the collector, returns everything. */
    public static final class Account implements AutoCloseable {
        private static final Cleaner CLEANER = Cleaner.create();

        private final MemoryBudget budget;
        private final @Nullable Account whole;
        private final AtomicLong held = new AtomicLong();
        private final AtomicLong rounding = new AtomicLong();
        private final Cleaner.@Nullable Cleanable refund;

        private Account(MemoryBudget budget, @Nullable Account whole, int jobs) {
            this.budget = budget;
            this.whole = whole;
            this.refund = whole != null ? null : CLEANER.register(this, new Refund(budget, held, rounding, jobs));
        }

        /** An account within this one, for memory that is let go of together. */
        public Account part() {
            return new Account(budget, this, 0);
        }

        public MemoryBudget budget() {
            return budget;
        }

        /** The bytes that are booked on this account and its parts. */
        public long held() {
            return held.get();
        }

        /** This job's part of the budget's {@link MemoryBudget#footprint()}. */
        public long footprint() {
            return held.get() + rounding.get();
        }

        /**
         * Books {@code bytes} for {@code purpose}, such as "a page".
         *
         * @throws LimitExceededException if this account alone would pass the limit, or all together the heap
         */
        public void reserve(long bytes, String purpose) {
            if (whole != null) {
                whole.reserve(bytes, purpose);
            } else if (bytes > budget.limit - held.get()) {
                throw new LimitExceededException(purpose + " needs " + bytes + " bytes on top of " + held.get()
                        + " in use, but the memory budget is " + budget.limit + WAY_OUT);
            } else if (budget.used.addAndGet(bytes) > budget.ceiling) {
                long used = budget.used.addAndGet(-bytes);
                throw new LimitExceededException(
                        purpose + " needs " + bytes + " bytes, but the open scans and writers hold " + used
                                + ", and their memory budget is " + budget.limit + WAY_OUT + ", or run fewer at once");
            }
            held.addAndGet(bytes);
            if (whole == null && MemoryPolicy.footprint(bytes) > bytes) {
                addRounding(MemoryPolicy.footprint(bytes) - bytes);
            }
        }

        /** A release does not say which arrays go, so the rounding falls only as far as it must: to the bytes held. */
        private synchronized void addRounding(long bytes) {
            long next = Math.min(rounding.get() + bytes, held.get());
            budget.rounding.addAndGet(next - rounding.getAndSet(next));
        }

        /** Returns bytes that were reserved. */
        public void release(long bytes) {
            // A lambda would be allocated, and this must work in a full heap.
            long balance;
            do {
                balance = held.get();
            } while (!held.compareAndSet(balance, Math.max(0, balance - bytes)));
            long released = Math.min(bytes, balance);
            if (whole != null) {
                whole.release(released);
            } else {
                budget.used.addAndGet(-released);
                if (rounding.get() > held.get()) {
                    addRounding(0);
                }
            }
        }

        @Override
        public void close() {
            release(held.get());
            if (refund != null) {
                refund.clean();
            }
        }
    }
}
