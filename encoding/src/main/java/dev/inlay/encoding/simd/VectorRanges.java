package dev.inlay.encoding.simd;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Toggles the bit of each value that is one of the {@code span + 1} integers from {@code low} on, wrapping around. The
 * span is not negative, and a float counts as its magnitude's bits with its sign. Each kernel does whole words of the
 * bitmap only, and returns how many values that was.
 *
 * <p>Each lane keeps its own bit of the word and one sum joins them, since {@code VectorMask.toLong} is no intrinsic on
 * Java 17.
 */
public final class VectorRanges {
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
    private static final int[] INT_BITS = new int[32];
    private static final long[] LONG_BITS = new long[64];

    static {
        for (int i = 0; i < 64; i++) {
            INT_BITS[i & 31] = 1 << i;
            LONG_BITS[i] = 1L << i;
        }
    }

    private VectorRanges() {}

    public static int ints(int[] values, int size, int low, int span, long[] matches) {
        int end = INTS.length() <= 32 ? size & -64 : 0;
        IntVector lows = IntVector.broadcast(INTS, low);
        IntVector spans = IntVector.broadcast(INTS, span);
        for (int from = 0; from < end; from += 32) {
            IntVector outside = IntVector.zero(INTS);
            for (int i = 0; i < 32; i += INTS.length()) {
                outside = outside.or(outside(IntVector.fromArray(INTS, values, from + i), lows, spans, i));
            }
            matches[from >>> 6] ^= Integer.toUnsignedLong(~outside.reduceLanes(ADD)) << from;
        }
        return end;
    }

    public static int floats(float[] values, int size, int low, int span, long[] matches) {
        int end = INTS.length() <= 32 ? size & -64 : 0;
        IntVector lows = IntVector.broadcast(INTS, low);
        IntVector spans = IntVector.broadcast(INTS, span);
        for (int from = 0; from < end; from += 32) {
            IntVector outside = IntVector.zero(INTS);
            for (int i = 0; i < 32; i += INTS.length()) {
                IntVector bits = FloatVector.fromArray(FLOATS, values, from + i).reinterpretAsInts();
                IntVector sign = bits.lanewise(ASHR, 31);
                outside = outside.or(
                        outside(bits.and(Integer.MAX_VALUE).lanewise(XOR, sign).sub(sign), lows, spans, i));
            }
            matches[from >>> 6] ^= Integer.toUnsignedLong(~outside.reduceLanes(ADD)) << from;
        }
        return end;
    }

    public static int longs(long[] values, int size, long low, long span, long[] matches) {
        int end = size & -64;
        LongVector lows = LongVector.broadcast(LONGS, low);
        LongVector spans = LongVector.broadcast(LONGS, span);
        for (int from = 0; from < end; from += 64) {
            LongVector outside = LongVector.zero(LONGS);
            for (int i = 0; i < 64; i += LONGS.length()) {
                outside = outside.or(outside(LongVector.fromArray(LONGS, values, from + i), lows, spans, i));
            }
            matches[from >>> 6] ^= ~outside.reduceLanes(ADD);
        }
        return end;
    }

    public static int doubles(double[] values, int size, long low, long span, long[] matches) {
        int end = size & -64;
        LongVector lows = LongVector.broadcast(LONGS, low);
        LongVector spans = LongVector.broadcast(LONGS, span);
        for (int from = 0; from < end; from += 64) {
            LongVector outside = LongVector.zero(LONGS);
            for (int i = 0; i < 64; i += LONGS.length()) {
                LongVector bits =
                        DoubleVector.fromArray(DOUBLES, values, from + i).reinterpretAsLongs();
                LongVector sign = bits.lanewise(ASHR, 63);
                outside = outside.or(
                        outside(bits.and(Long.MAX_VALUE).lanewise(XOR, sign).sub(sign), lows, spans, i));
            }
            matches[from >>> 6] ^= ~outside.reduceLanes(ADD);
        }
        return end;
    }

    private static IntVector outside(IntVector values, IntVector lows, IntVector spans, int firstBit) {
        IntVector offsets = values.sub(lows);
        return offsets.or(spans.sub(offsets)).lanewise(ASHR, 31).and(IntVector.fromArray(INTS, INT_BITS, firstBit));
    }

    private static LongVector outside(LongVector values, LongVector lows, LongVector spans, int firstBit) {
        LongVector offsets = values.sub(lows);
        return offsets.or(spans.sub(offsets)).lanewise(ASHR, 63).and(LongVector.fromArray(LONGS, LONG_BITS, firstBit));
    }
}
