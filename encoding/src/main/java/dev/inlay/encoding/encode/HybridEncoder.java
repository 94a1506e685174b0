package dev.inlay.encoding.encode;

import java.util.Arrays;

/** The hybrid of run lengths and bit packing, for levels, dictionary ids and booleans. */
public final class HybridEncoder {
    /** Shorter runs of a bitmap stay bit-packed: they would slow the reader, and compress worse. */
    private static final int MIN_RUN_BYTES = 16;

    private HybridEncoder() {}

    /** The bits that values up to {@code max} need. */
    public static int width(int max) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(max);
    }

    /** Encodes values of {@code width} bits. */
    public static void encode(int[] values, int count, int width, ByteSink sink) {
        encode(values, count, width, 0, sink);
    }

    /** The same, but a run must save {@code runBytes} to interrupt packed values, which are quicker to read. */
    public static void encode(int[] values, int count, int width, int runBytes, ByteSink sink) {
        // A run pays once its packed form is longer than its header, its value and the next header.
        int minRun = width == 0 ? 0 : Math.max(8, (32 + 8 * runBytes + width) / width);
        int literal = 0;
        int at = nextUniformGroup(values, 0, count);
        while (at + 8 <= count) {
            int end = endOfRun(values, at, count);
            if (end - at >= minRun || (at == literal && end == count)) {
                putLiterals(values, literal, at, width, sink);
                putRun(values[at], end - at, width, sink);
                literal = end;
                at = end;
            } else {
                at += (end - at) & ~7;
            }
            at = nextUniformGroup(values, at, count);
        }
        if (literal < count && endOfRun(values, literal, count) == count) {
            putRun(values[literal], count - literal, width, sink);
        } else {
            putLiterals(values, literal, count, width, sink);
        }
    }

    /** Literals come in groups of eight, so a run can only begin where a group would. */
    private static int nextUniformGroup(int[] values, int at, int count) {
        for (; at < count - 7; at += 8) {
            int first = values[at];
            int low = (first ^ values[at + 1]) | (first ^ values[at + 2]) | (first ^ values[at + 3]);
            int high = (first ^ values[at + 4]) | (first ^ values[at + 5]) | (first ^ values[at + 6]);
            if ((low | high | (first ^ values[at + 7])) == 0) {
                break;
            }
        }
        return at;
    }

    private static int endOfRun(int[] values, int at, int count) {
        int differs = Arrays.mismatch(values, at, count - 1, values, at + 1, count);
        return differs < 0 ? count : at + differs + 1;
    }

    private static void putRun(int value, int length, int width, ByteSink sink) {
        sink.putVarint((long) length << 1);
        sink.putNumber(value, (width + 7) / 8);
    }

    private static void putLiterals(int[] values, int from, int to, int width, ByteSink sink) {
        if (from == to) {
            return;
        }
        int whole = (to - from) / 8;
        int rest = (to - from) % 8;
        sink.putVarint(((whole + (rest == 0 ? 0L : 1L)) << 1) | 1);
        BitPacker.packGroups(values, from, whole, width, sink);
        if (rest > 0) {
            int[] padded = new int[8];
            System.arraycopy(values, to - rest, padded, 0, rest);
            BitPacker.packGroups(padded, 0, 1, width, sink);
        }
    }

    /** Encodes the first {@code count} bits of a bitmap as values of width 1. */
    public static void encodeBits(long[] bitmap, int count, ByteSink sink) {
        int literal = 0;
        int at = 0;
        while (at < count) {
            int bit = (int) (bitmap[at >>> 6] >>> at) & 1;
            int end = endOfRun(bitmap, at, count, bit);
            if (end == count && at == literal) {
                putRun(bit, end - at, 1, sink);
                return;
            }
            int length = end == count ? end - at : (end - at) & ~7;
            if (length >= MIN_RUN_BYTES * 8) {
                putLiterals(bitmap, literal, at, sink);
                putRun(bit, length, 1, sink);
                literal = at + length;
            }
            at += Math.max(8, length);
            at = at == literal || at >= count ? at : skipMixed(bitmap, at, count);
        }
        putLiterals(bitmap, literal, count, sink);
    }

    /** A run that is long enough covers a whole word, so it begins no sooner than the word before a uniform one. */
    private static int skipMixed(long[] bitmap, int at, int count) {
        int word = (at + 63) >>> 6;
        while (word < count >>> 6 && bitmap[word] != 0 && bitmap[word] != -1) {
            word++;
        }
        return Math.max(at, (word - 1) << 6);
    }

    private static int endOfRun(long[] bitmap, int at, int count, int bit) {
        for (; at < count; at = (at | 63) + 1) {
            long others = (bitmap[at >>> 6] ^ -bit) >>> at;
            if (others != 0) {
                return Math.min(count, at + Long.numberOfTrailingZeros(others));
            }
        }
        return count;
    }

    private static void putLiterals(long[] bitmap, int from, int to, ByteSink sink) {
        if (from < to) {
            sink.putVarint((((to - from + 7L) / 8) << 1) | 1);
            PlainEncoder.encodeBits(bitmap, from, to, sink);
        }
    }
}
