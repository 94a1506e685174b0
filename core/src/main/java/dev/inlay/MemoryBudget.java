package dev.inlay;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Heap memory that scans and writers share. Each holds an {@link Account} and books its large buffers before it
 * allocates them. Once the budget {@linkplain #isTight() is tight}, scans stop reading ahead and writers end row groups
 * early. Nobody waits or fails for what others hold; only a job that alone needs more than the limit fails.
 */
public final class MemoryBudget {
    private static final MemoryBudget SHARED =
            new MemoryBudget(Runtime.getRuntime().maxMemory() / 4 * 3);

    private final long limit;
    private final AtomicLong used = new AtomicLong();

    private MemoryBudget(long limit) {
        this.limit = limit;
    }

    /** The default of all scans and writers in this JVM: three quarters of the maximum heap. */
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

    public long limit() {
        return limit;
    }

    /** Bytes booked by all open accounts. */
    public long used() {
        return used.get();
    }

    /** Whether over half the limit is booked, so that memory held only for speed should be given up. */
    public boolean isTight() {
        return used.get() > limit / 2;
    }

    public Account open() {
        return new Account(this);
    }

    /** What one scan or writer holds. Thread-safe. Closing it, or losing it to the collector, returns everything. */
    public static final class Account implements AutoCloseable {
        private static final Cleaner CLEANER = Cleaner.create();

        private final MemoryBudget budget;
        private final AtomicLong held = new AtomicLong();
        private final Cleaner.Cleanable refund;

        private Account(MemoryBudget budget) {
            this.budget = budget;
            AtomicLong balance = held;
            this.refund = CLEANER.register(this, () -> budget.used.addAndGet(-balance.getAndSet(0)));
        }

        public MemoryBudget budget() {
            return budget;
        }

        public long held() {
            return held.get();
        }

        /**
         * Books {@code bytes} for {@code purpose}, such as "a page".
         *
         * @throws LimitExceededException if this account alone would pass the limit
         */
        public void reserve(long bytes, String purpose) {
            if (bytes > budget.limit - held.get()) {
                throw new LimitExceededException(purpose + " needs " + bytes + " bytes on top of " + held.get()
                        + " in use, but the memory budget is " + budget.limit
                        + "; raise it with withMemoryBudget in the options, or with a larger heap");
            }
            held.addAndGet(bytes);
            budget.used.addAndGet(bytes);
        }

        public void release(long bytes) {
            long before = held.getAndUpdate(balance -> Math.max(0, balance - bytes));
            budget.used.addAndGet(-Math.min(before, bytes));
        }

        @Override
        public void close() {
            refund.clean();
        }
    }
}
