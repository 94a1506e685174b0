package dev.inlay.format.footer;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.format.thrift.CompactReader;
import dev.inlay.format.thrift.WireType;
import org.jspecify.annotations.Nullable;

/**
 * The memory that parsing a footer may take. A few bytes of Thrift can ask for hundreds of bytes of objects, so the limit
 * on the footer's bytes is applied to those objects again. A large footer is also booked, bytes and objects.
 */
public final class FooterMemory {
    /** So that a low limit on footers refuses only large ones. */
    private static final int LEAST = 16 << 20;

    private static final int WORTH_BOOKING = 1 << 20;

    private static final int LONG_STRING = 64 << 10;

    private final long limit;
    private final MemoryBudget.@Nullable Account account;
    private long used;
    private long unbooked;

    public FooterMemory(int maxFooterBytes, int footerBytes, MemoryBudget.@Nullable Account account) {
        this.limit = Math.max(LEAST, maxFooterBytes);
        this.account = account;
        book(footerBytes);
    }

    /** Enters a list of structs, of which each will take about {@code bytesEach}. Returns its size, or -1 if absent. */
    int list(CompactReader in, int bytesEach) {
        int size = in.list(WireType.STRUCT);
        take((long) Math.max(0, size) * bytesEach);
        return size;
    }

    /** A string, or null if absent. Bytes that are not ASCII can take four times their size while they are decoded. */
    @Nullable
    String string(CompactReader in) {
        int length = in.passBinary();
        if (length < 0) {
            return null;
        }
        take(length > LONG_STRING && !in.passedAscii(length) ? 4L * length : length);
        return in.passedString(length);
    }

    long used() {
        return used;
    }

    void take(long bytes) {
        used += bytes;
        if (used > limit) {
            throw new LimitExceededException("the footer's entries need more than " + limit
                    + " bytes of memory; raise the limit with ReadOptions.withMaxFooterBytes");
        }
        book(bytes);
    }

    private void book(long bytes) {
        unbooked += bytes;
        if (unbooked >= WORTH_BOOKING && account != null) {
            account.reserve(unbooked, "the footer");
            unbooked = 0;
        }
    }
}
