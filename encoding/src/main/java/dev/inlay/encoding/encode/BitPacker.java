package dev.inlay.encoding.encode;

import static dev.inlay.encoding.encode.ByteSink.LONG;

/** Packs values from the lowest bit up. Each value must fit the width. */
final class BitPacker {
    private BitPacker() {}

    /** Packs {@code groups} groups of eight values of up to 32 bits; a group takes {@code width} bytes. */
    static void packGroups(int[] values, int from, int groups, int width, ByteSink sink) {
        byte[] out = sink.ensure((long) groups * width);
        if (width <= 8) {
            packNarrow(values, from, groups, width, out, sink.size());
        } else if (width <= 16) {
            packMedium(values, from, groups, width, out, sink.size());
        } else {
            packWide(values, from, groups * 8, width, out, sink.size());
        }
        sink.setSize(sink.size() + groups * width);
    }

    private static void packNarrow(int[] values, int from, int groups, int width, byte[] out, int at) {
        for (int i = from, end = from + groups * 8; i < end; i += 8, at += width) {
            LONG.set(out, at, four(values, i, width) | (four(values, i + 4, width) << (4 * width)));
        }
    }

    private static void packMedium(int[] values, int from, int groups, int width, byte[] out, int at) {
        int half = 4 * width;
        for (int i = from, end = from + groups * 8; i < end; i += 8, at += width) {
            long high = four(values, i + 4, width);
            // Two shifts, because one of 64 would shift by nothing.
            LONG.set(out, at, four(values, i, width) | (high << (half - 1) << 1));
            LONG.set(out, at + 8, high >>> (64 - half));
        }
    }

    private static long four(int[] values, int i, int width) {
        long low = values[i] | ((long) values[i + 1] << width);
        long high = values[i + 2] | ((long) values[i + 3] << width);
        return low | (high << (2 * width));
    }

    private static void packWide(int[] values, int from, int count, int width, byte[] out, int at) {
        long pending = 0;
        int bits = 0;
        for (int i = from; i < from + count; i++) {
            pending |= Integer.toUnsignedLong(values[i]) << bits;
            bits += width;
            LONG.set(out, at, pending);
            at += bits >>> 3;
            pending >>>= bits & ~7;
            bits &= 7;
        }
    }

    /** Packs a multiple of eight values of up to 64 bits. */
    static void pack(long[] values, int from, int count, int width, ByteSink sink) {
        int length = count / 8 * width;
        byte[] out = sink.ensure(length);
        int at = sink.size();
        long pending = 0;
        int bits = 0;
        for (int i = from; i < from + count; i++) {
            pending |= values[i] << bits;
            bits += width;
            if (bits >= 64) {
                LONG.set(out, at, pending);
                at += 8;
                bits -= 64;
                pending = values[i] >>> (width - bits - 1) >>> 1;
            }
        }
        LONG.set(out, at, pending);
        sink.setSize(sink.size() + length);
    }
}
