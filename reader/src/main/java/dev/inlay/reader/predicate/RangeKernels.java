package dev.inlay.reader.predicate;

import dev.inlay.encoding.simd.Simd;
import dev.inlay.encoding.simd.VectorRanges;

/**
 * Toggles the bits of the values in one range, without a branch. A range is the {@code span + 1} integers from {@code low}
 * on, wrapping around, so signed and unsigned values are alike. The span is not negative: then {@code offset} lies
 * from 0 to {@code span} just when neither it nor {@code span - offset} has its sign bit set.
 *
 * <p>A float counts as its magnitude's bits with its sign, which puts NaNs beyond either infinity.
 */
final class RangeKernels {
    private RangeKernels() {}

    static void booleans(boolean[] values, int size, int low, int span, long[] matches) {
        for (int from = 0; from < size; from += 64) {
            long outside = 0;
            for (int i = Math.min(from + 64, size) - 1; i >= from; i--) {
                outside = (outside << 1) | outside(values[i] ? 1 : 0, low, span);
            }
            matches[from >>> 6] ^= ~outside;
        }
    }

    static void ints(int[] values, int size, int low, int span, long[] matches) {
        int done = Simd.ENABLED ? VectorRanges.ints(values, size, low, span, matches) : 0;
        for (int from = done; from < size; from += 64) {
            long outside = 0;
            for (int i = Math.min(from + 64, size) - 1; i >= from; i--) {
                outside = (outside << 1) | outside(values[i], low, span);
            }
            matches[from >>> 6] ^= ~outside;
        }
    }

    static void longs(long[] values, int size, long low, long span, long[] matches) {
        int done = Simd.ENABLED ? VectorRanges.longs(values, size, low, span, matches) : 0;
        for (int from = done; from < size; from += 64) {
            long outside = 0;
            for (int i = Math.min(from + 64, size) - 1; i >= from; i--) {
                outside = (outside << 1) | outside(values[i], low, span);
            }
            matches[from >>> 6] ^= ~outside;
        }
    }

    static void floats(float[] values, int size, int low, int span, long[] matches) {
        int done = Simd.ENABLED ? VectorRanges.floats(values, size, low, span, matches) : 0;
        for (int from = done; from < size; from += 64) {
            long outside = 0;
            for (int i = Math.min(from + 64, size) - 1; i >= from; i--) {
                int bits = Float.floatToRawIntBits(values[i]);
                int sign = bits >> 31;
                outside = (outside << 1) | outside(((bits & Integer.MAX_VALUE) ^ sign) - sign, low, span);
            }
            matches[from >>> 6] ^= ~outside;
        }
    }

    static void doubles(double[] values, int size, long low, long span, long[] matches) {
        int done = Simd.ENABLED ? VectorRanges.doubles(values, size, low, span, matches) : 0;
        for (int from = done; from < size; from += 64) {
            long outside = 0;
            for (int i = Math.min(from + 64, size) - 1; i >= from; i--) {
                long bits = Double.doubleToRawLongBits(values[i]);
                long sign = bits >> 63;
                outside = (outside << 1) | outside(((bits & Long.MAX_VALUE) ^ sign) - sign, low, span);
            }
            matches[from >>> 6] ^= ~outside;
        }
    }

    private static int outside(int value, int low, int span) {
        int offset = value - low;
        return (offset | (span - offset)) >>> 31;
    }

    private static long outside(long value, long low, long span) {
        long offset = value - low;
        return (offset | (span - offset)) >>> 63;
    }
}
