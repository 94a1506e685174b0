package dev.inlay.writer.column;

import dev.inlay.MemoryBudget;

/** The bytes that one buffer has booked. One thread at a time uses it. */
final class Booking {
    private final MemoryBudget.Account account;
    private final String purpose;
    private long bytes;

    Booking(MemoryBudget.Account account, String purpose) {
        this.account = account;
        this.purpose = purpose;
    }

    long bytes() {
        return bytes;
    }

    void set(long wanted) {
        if (wanted > bytes) {
            account.reserve(wanted - bytes, purpose);
        } else if (wanted < bytes) {
            account.release(bytes - wanted);
        }
        bytes = wanted;
    }

    /** Called before a buffer grows, so that the budget refuses what the heap could not give. */
    void atLeast(long wanted) {
        if (wanted > bytes) {
            set(wanted);
        }
    }
}
