package dev.inlay.metadata;

import dev.inlay.LimitExceededException;
import dev.inlay.metadata.thrift.CompactReader;
import dev.inlay.metadata.thrift.WireType;

/**
 * The memory that parsing a footer may take. A few bytes of Thrift can ask for hundreds of bytes of objects, so the limit
 * on the footer's bytes is applied to those objects again.
 */
final class Allowance {
    /** So that a low limit on footers refuses only large ones. */
    private static final int LEAST = 16 << 20;

    private final long limit;
    private long used;

    Allowance(int maxFooterBytes) {
        limit = Math.max(LEAST, maxFooterBytes);
    }

    /** Enters a list of structs, of which each will take about {@code bytesEach}. Returns its size, or -1 if absent. */
    int list(CompactReader in, int bytesEach) {
        int size = in.list(WireType.STRUCT);
        take((long) Math.max(0, size) * bytesEach);
        return size;
    }

    long used() {
        return used;
    }

    void take(long bytes) {
        used += bytes;
        if (used > limit) {
            throw new LimitExceededException("the footer has so many entries that they need more than " + limit
                    + " bytes of memory; raise the limit with ReadOptions.withMaxFooterBytes");
        }
    }
}
