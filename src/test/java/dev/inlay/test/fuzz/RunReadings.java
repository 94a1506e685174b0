package dev.inlay.test.fuzz;

import static dev.inlay.test.fuzz.Decoding.step;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.inlay.MemoryBudget;
import dev.inlay.encoding.decode.ArrayType;
import dev.inlay.encoding.decode.BitPlanes;
import dev.inlay.encoding.decode.HybridDecoder;
import dev.inlay.encoding.decode.PrimitiveArrayType;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The shortcuts by which a scan takes levels and dictionary ids, turned back into plain values. */
final class RunReadings {
    private RunReadings() {}

    static List<Decoding.Reading> ofIds(HybridDecoder ids) {
        return List.of((count, limit, random) -> lookUp(ids, count, limit, random));
    }

    static List<Decoding.Reading> ofLevels(HybridDecoder levels, MemoryBudget.Account memory) {
        return List.of((count, limit, random) -> planes(levels, new BitPlanes(memory), count, limit - 1, random));
    }

    private static long[] lookUp(HybridDecoder ids, int count, int limit, Random random) {
        int[] entries = IntStream.range(0, limit).toArray();
        int[] out = new int[count];
        for (int at = 0, step; at < count; at += step) {
            step = step(count - at, random);
            if (ids.canLookUp()) {
                ids.lookUp((PrimitiveArrayType<int[]>) ArrayType.INTS, entries, out, at, step);
            } else {
                ids.read(out, at, step);
            }
        }
        return Arrays.stream(out).asLongStream().toArray();
    }

    private static long[] planes(HybridDecoder levels, BitPlanes planes, int count, int max, Random random) {
        planes.reset(max);
        int highest = 0;
        while (planes.size() < count) {
            highest += planes.add(levels, step(count - planes.size(), random));
        }
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
            for (int bit = Integer.highestOneBit(max); bit > 0; bit >>= 1) {
                values[i] |= (planes.atLeast((int) values[i] | bit, i >> 6) >>> i & 1) * bit;
            }
        }
        assertEquals(Arrays.stream(values).filter(level -> level == max).count(), highest);
        return values;
    }
}
