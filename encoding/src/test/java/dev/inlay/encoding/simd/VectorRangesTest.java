package dev.inlay.encoding.simd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class VectorRangesTest {
    private static final int SIZE = 150;

    @Property(seed = "1", tries = 100)
    void togglesTheBitsOfValuesInRange(@ForAll long seed) {
        Random random = new Random(seed);
        long[] longs = random.longs(SIZE).toArray();
        int[] ints = random.ints(SIZE).toArray();
        double[] doubles = new double[SIZE];
        float[] floats = new float[SIZE];
        for (int i = 0; i < SIZE; i++) {
            doubles[i] = Math.copySign(Double.longBitsToDouble(Math.abs(longs[i])), (double) longs[i]);
            floats[i] = Math.copySign(Float.intBitsToFloat(Math.abs(ints[i])), (float) ints[i]);
        }
        long longSpan = (longs[1] - longs[0]) & Long.MAX_VALUE;
        int intSpan = (ints[1] - ints[0]) & Integer.MAX_VALUE;
        IntPredicate inLongRange = i -> Long.compareUnsigned(longs[i] - longs[0], longSpan) <= 0;
        IntPredicate inIntRange = i -> Integer.compareUnsigned(ints[i] - ints[0], intSpan) <= 0;

        check(seed, inLongRange, bits -> VectorRanges.longs(longs, SIZE, longs[0], longSpan, bits));
        check(seed, inLongRange, bits -> VectorRanges.doubles(doubles, SIZE, longs[0], longSpan, bits));
        check(seed, inIntRange, bits -> VectorRanges.ints(ints, SIZE, ints[0], intSpan, bits));
        check(seed, inIntRange, bits -> VectorRanges.floats(floats, SIZE, ints[0], intSpan, bits));
    }

    private static void check(long before, IntPredicate inRange, ToIntFunction<long[]> kernel) {
        long[] bits = {before, before, before};
        long[] expected = bits.clone();
        for (int i = 0; i < 128; i++) {
            expected[i >>> 6] ^= inRange.test(i) ? 1L << i : 0;
        }
        assertThat(kernel.applyAsInt(bits)).isEqualTo(128);
        assertThat(bits).isEqualTo(expected);
    }
}
