package dev.inlay.reader.predicate;

import static dev.inlay.filter.Filter.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.filter.Filter;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.IntVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;

class ValueTestTest {
    private static final double[] SPECIALS = {
        0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1), Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
    };

    @Test
    void overwritesWholeWordsAndClearsNullsAndTheRest() {
        Schema schema = OneColumn.schema(Type.int32());
        ValueTest test = (ValueTest) OneColumn.bind(Filter.parse("x != 1"), schema, schema);
        long[] matches = {-1, -1};
        test.test(IntVector.of(new int[] {0, 1, 2, 3, 4, 5}, 4, new long[] {~4L}), matches);
        assertThat(matches).containsExactly(0b1001, -1);
    }

    /** From one range to dozens, narrow and wide, so that each way of matching is taken. */
    @RepeatedTest(60)
    void kernelsAgreeWithComparingEachValue(RepetitionInfo repetition) {
        Random random = new Random(repetition.getCurrentRepetition());
        Supplier<Long> longs = () -> (random.nextInt(4) * (1L << 62)) + (random.nextLong() >> random.nextInt(64));
        Supplier<Integer> ints = () -> (random.nextInt(4) << 30) + (random.nextInt() >> random.nextInt(32));
        Supplier<Double> doubles = () -> random.nextInt(3) == 0 ? SPECIALS[random.nextInt(6)] : random.nextGaussian();
        check(random, Type.bool(), random::nextBoolean, Comparator.naturalOrder());
        check(random, Type.int32(), ints, Comparator.naturalOrder());
        check(random, Type.int64(), longs, Comparator.naturalOrder());
        check(random, Type.integer(32, false), () -> Integer.toUnsignedLong(ints.get()), Comparator.naturalOrder());
        check(
                random,
                Type.integer(64, false),
                () -> new BigInteger(Long.toUnsignedString(longs.get())),
                Comparator.naturalOrder());
        check(random, Type.float64(), doubles, Comparator.comparing(value -> value + 0.0));
        check(random, Type.float32(), () -> doubles.get().floatValue(), Comparator.comparing(value -> value + 0.0));
        check(
                random,
                Type.decimal(38, 2),
                () -> BigDecimal.valueOf(longs.get(), 2).multiply(BigDecimal.valueOf(ints.get())),
                Comparator.naturalOrder());
        check(random, Type.binary(), () -> bytes(random), Arrays::compareUnsigned);
    }

    @RepeatedTest(50)
    void aPrefixOrAnEqualStringIsFoundWhereverItDiffers(RepetitionInfo repetition) {
        Random random = new Random(repetition.getCurrentRepetition());
        List<byte[]> values = Stream.generate(() -> bytes(random)).limit(200).toList();
        OneColumn column = OneColumn.of(Type.binary(), values.toArray());
        for (byte[] needle : values.subList(196, 200)) {
            List<byte[]> starting = values.stream()
                    .filter(value -> Arrays.equals(Arrays.copyOf(value, Math.min(value.length, needle.length)), needle))
                    .toList();
            assertThat(column.where(col("x").startsWith(needle))).isEqualTo(starting);
            assertThat(column.where(col("x").eq(needle)))
                    .isEqualTo(starting.stream()
                            .filter(value -> value.length == needle.length)
                            .toList());
        }
    }

    private static byte[] bytes(Random random) {
        byte[] bytes = new byte[random.nextInt(20)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (random.nextInt(6) == 0 ? random.nextInt(3) - 1 : 0);
        }
        return bytes;
    }

    private static <T> void check(Random random, Type type, Supplier<T> source, Comparator<T> order) {
        List<T> pool = Stream.generate(source).limit(100).sorted(order).toList();
        List<T> values = new ArrayList<>();
        for (int left = random.nextInt(300); left > 0; left--) {
            values.add(random.nextInt(10) == 0 ? null : pool.get(random.nextInt(100)));
        }
        int widest = List.of(1, 3, 100).get(random.nextInt(3));
        List<List<T>> ranges = new ArrayList<>();
        for (int left = 1 + random.nextInt(random.nextBoolean() ? 3 : 30); left > 0; left--) {
            int low = random.nextInt(100);
            ranges.add(List.of(pool.get(low), pool.get(Math.min(99, low + random.nextInt(widest)))));
        }
        Filter filter = Filter.anyOf(ranges.stream()
                .map(range -> col("x").between(range.get(0), range.get(1)))
                .toList());
        for (boolean inside : new boolean[] {true, false}) {
            List<T> expected = values.stream()
                    .filter(value -> value != null
                            && inside
                                    == ranges.stream()
                                            .anyMatch(range -> order.compare(range.get(0), value) <= 0
                                                    && order.compare(value, range.get(1)) <= 0))
                    .toList();
            assertThat(OneColumn.of(type, values.toArray()).where(inside ? filter : filter.not()))
                    .as("%s %s: %s", type, inside, filter)
                    .isEqualTo(expected);
        }
    }
}
