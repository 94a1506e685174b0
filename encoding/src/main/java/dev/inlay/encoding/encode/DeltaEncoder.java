package dev.inlay.encoding.encode;

import java.util.Arrays;

/** DELTA_BINARY_PACKED, and the two encodings of byte strings that build on it. Every call starts afresh. */
public final class DeltaEncoder {
    private static final int MINIBLOCKS = 4;
    private static final int SHORT_BLOCK = 128;

    /** A reader spends as long on beginning a miniblock as on 25 values, so blocks are long where that costs little. */
    private static final int LONG_BLOCK = 512;

    private static final int SAMPLE = 2 * LONG_BLOCK;

    private DeltaEncoder() {}

    /** DELTA_BINARY_PACKED of integers of {@code width} bytes, at which the arithmetic wraps. */
    public static void encode(long[] values, int count, int width, ByteSink sink) {
        int block = count > 2 * SAMPLE && suitsLongBlocks(values, width, sink) ? LONG_BLOCK : SHORT_BLOCK;
        sink.putVarint(block);
        sink.putVarint(MINIBLOCKS);
        sink.putVarint(count);
        sink.putZigZag(count == 0 ? 0 : values[0]);
        putBlocks(values, count, width, block, sink);
    }

    /** Whether the first values take at most 2% or an eighth of a bit more in long blocks. The sink ends as it began. */
    private static boolean suitsLongBlocks(long[] values, int width, ByteSink sink) {
        int start = sink.size();
        putBlocks(values, SAMPLE + 1, width, SHORT_BLOCK, sink);
        int inShort = sink.size() - start;
        sink.setSize(start);
        putBlocks(values, SAMPLE + 1, width, LONG_BLOCK, sink);
        int inLong = sink.size() - start;
        sink.setSize(start);
        return inLong - inShort <= Math.max(inShort / 50, SAMPLE / 64);
    }

    private static void putBlocks(long[] values, int count, int width, int block, ByteSink sink) {
        int unused = Long.SIZE - 8 * width;
        long[] deltas = new long[block];
        for (int from = 1; from < count; from += block) {
            int size = Math.min(block, count - from);
            long least = Long.MAX_VALUE;
            for (int i = 0; i < size; i++) {
                deltas[i] = (values[from + i] - values[from + i - 1]) << unused >> unused;
                least = Math.min(least, deltas[i]);
            }
            Arrays.fill(deltas, size, block, least);
            putBlock(deltas, size, least, sink);
        }
    }

    private static void putBlock(long[] deltas, int size, long least, ByteSink sink) {
        int miniblock = deltas.length / MINIBLOCKS;
        sink.putZigZag(least);
        int widths = sink.size();
        sink.putNumber(0, MINIBLOCKS);
        for (int from = 0; from < size; from += miniblock) {
            long bits = 0;
            for (int i = from; i < from + miniblock; i++) {
                deltas[i] -= least;
                bits |= deltas[i];
            }
            int width = Long.SIZE - Long.numberOfLeadingZeros(bits);
            sink.array()[widths++] = (byte) width;
            BitPacker.pack(deltas, from, miniblock, width, sink);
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
