package dev.inlay;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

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
        return new Account(this, null);
    }

    /** What one scan or writer holds. Thread-safe. Closing it, or losing it to the collector, returns everything. */
    public static final class Account implements AutoCloseable {
        private static final Cleaner CLEANER = Cleaner.create();

        private final MemoryBudget budget;
        private final @Nullable Account whole;
        private final AtomicLong held = new AtomicLong();
        private final Cleaner.@Nullable Cleanable refund;
        private volatile long cap = Long.MAX_VALUE;

        private Account(MemoryBudget budget, @Nullable Account whole) {
            this.budget = budget;
            this.whole = whole;
            AtomicLong balance = held;
            this.refund =
                    whole != null ? null : CLEANER.register(this, () -> budget.used.addAndGet(-balance.getAndSet(0)));
        }

        /** An account within this one, for memory that is let go of together. */
        public Account part() {
            return new Account(budget, this);
        }

        /** Makes {@link #reserve} refuse to take this account past {@code bytes}, whatever the budget has left. */
        public void capAt(long bytes) {
            cap = bytes;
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
            if (bytes > cap - held.get()) {
                throw new LimitExceededException(purpose + " needs more than its share of " + cap + " bytes");
            } else if (whole != null) {
                whole.reserve(bytes, purpose);
            } else if (bytes > budget.limit - held.get()) {
                throw new LimitExceededException(purpose + " needs " + bytes + " bytes on top of " + held.get()
                        + " in use, but the memory budget is " + budget.limit
                        + "; raise it with withMemoryBudget in the options, or with a larger heap");
            } else {
                budget.used.addAndGet(bytes);
            }
            held.addAndGet(bytes);
        }

        public void release(long bytes) {
            long released = Math.min(bytes, held.getAndUpdate(balance -> Math.max(0, balance - bytes)));
            if (whole != null) {
                whole.release(released);
            } else {
                budget.used.addAndGet(-released);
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
