package dev.inlay.reader.predicate;

import java.util.Arrays;

/**
 * Finds the values that equal one byte string, or that start with it. Lengths are compared first, and then the last 8
 * bytes, since keys tend to share their beginnings; neither step branches on a value.
 */
final class ByteStringMatcher {
    private final byte[] bytes;
    private final int longestMatch;
    private final int tailStart;
    private final long tail;

    ByteStringMatcher(byte[] bytes, boolean isPrefix) {
        this.bytes = bytes;
        this.longestMatch = isPrefix ? Integer.MAX_VALUE : bytes.length;
        this.tailStart = Math.max(0, bytes.length - 8);
        this.tail = ByteTable.head(bytes, tailStart, bytes.length - tailStart);
    }

    /** Sets the bits of the matches among {@code size} values. */
    void mark(byte[] data, int[] starts, int[] lengths, int size, long[] matches) {
        RangeKernels.ints(lengths, size, bytes.length, longestMatch - bytes.length, matches);
        for (int from = 0; from < size; from += 64) {
            long word = matches[from >>> 6] & (-1L >>> -Math.min(64, size - from));
            for (long left = word; left != 0; left &= left - 1) {
                int bit = Long.numberOfTrailingZeros(left);
                long difference = tail ^ ByteTable.head(data, starts[from + bit] + tailStart, bytes.length - tailStart);
                word ^= ((difference | -difference) >>> 63) << bit;
            }
            for (long left = tailStart == 0 ? 0 : word; left != 0; left &= left - 1) {
                int start = starts[from + Long.numberOfTrailingZeros(left)];
                if (!Arrays.equals(bytes, 0, tailStart, data, start, start + tailStart)) {
                    word ^= Long.lowestOneBit(left);
                }
            }
            matches[from >>> 6] = word;
        }
    }
}
