package dev.inlay.encoding.encode;

import java.util.Arrays;

/** DELTA_BINARY_PACKED, and the two encodings of byte strings that build on it. Every call starts afresh. */
public final class DeltaEncoder {
    private static final int BLOCK = 128;
    private static final int MINIBLOCKS = 4;
    private static final int MINIBLOCK = BLOCK / MINIBLOCKS;

    private DeltaEncoder() {}

    /** DELTA_BINARY_PACKED of integers of {@code width} bytes, at which the arithmetic wraps. */
    public static void encode(long[] values, int count, int width, ByteSink sink) {
        int unused = Long.SIZE - 8 * width;
        sink.putVarint(BLOCK);
        sink.putVarint(MINIBLOCKS);
        sink.putVarint(count);
        sink.putZigZag(count == 0 ? 0 : values[0]);
        long[] deltas = new long[BLOCK];
        for (int from = 1; from < count; from += BLOCK) {
            int size = Math.min(BLOCK, count - from);
            long least = Long.MAX_VALUE;
            for (int i = 0; i < size; i++) {
                deltas[i] = (values[from + i] - values[from + i - 1]) << unused >> unused;
                least = Math.min(least, deltas[i]);
            }
            Arrays.fill(deltas, size, BLOCK, least);
            putBlock(deltas, size, least, sink);
        }
    }

    private static void putBlock(long[] deltas, int size, long least, ByteSink sink) {
        sink.putZigZag(least);
        int widths = sink.size();
        sink.putNumber(0, MINIBLOCKS);
        for (int from = 0; from < size; from += MINIBLOCK) {
            long bits = 0;
            for (int i = from; i < from + MINIBLOCK; i++) {
                deltas[i] -= least;
                bits |= deltas[i];
            }
            int width = Long.SIZE - Long.numberOfLeadingZeros(bits);
            sink.array()[widths++] = (byte) width;
            BitPacker.pack(deltas, from, MINIBLOCK, width, sink);
        }
    }

    /** DELTA_LENGTH_BYTE_ARRAY of the first {@code count} values. */
    public static void encodeLengths(ByteStrings values, int count, ByteSink sink) {
        putSuffixes(values, new long[count], sink);
    }

    /** DELTA_BYTE_ARRAY of the first {@code count} values. */
    public static void encodePrefixes(ByteStrings values, int count, ByteSink sink) {
        byte[] data = values.array();
        long[] shared = new long[count];
        for (int i = 1; i < count; i++) {
            int differs =
                    Arrays.mismatch(data, values.start(i - 1), values.end(i - 1), data, values.start(i), values.end(i));
            shared[i] = differs < 0 ? values.length(i) : differs;
        }
        encode(shared, count, Integer.BYTES, sink);
        putSuffixes(values, shared, sink);
    }

    private static void putSuffixes(ByteStrings values, long[] skipped, ByteSink sink) {
        long[] lengths = new long[skipped.length];
        long total = 0;
        for (int i = 0; i < lengths.length; i++) {
            lengths[i] = values.length(i) - skipped[i];
            total += lengths[i];
        }
        encode(lengths, lengths.length, Integer.BYTES, sink);
        byte[] out = sink.ensure(total);
        int at = sink.size();
        for (int i = 0; i < lengths.length; i++) {
            int length = (int) lengths[i];
            ByteStrings.copy(values.array(), values.end(i) - length, out, at, length);
            at += length;
        }
        sink.setSize(at);
    }
}
