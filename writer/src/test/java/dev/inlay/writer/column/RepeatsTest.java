package dev.inlay.writer.column;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.inlay.schema.Type;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepeatsTest {
    @ParameterizedTest
    @CsvSource({"10,0", "20000,0", "100000,0", "100000,20", "100000,40", "100000,46", "1000000000,0"})
    void theShareOfRepeatedNumbersIsEstimatedWithinAPercent(long range, int shift) {
        long[] values =
                new Random(1).longs(20_000, 0, range).map(n -> n << shift).toArray();
        double exact = 1 - LongStream.of(values).distinct().count() / (double) values.length;
        assertThat(new NumberValues(Type.int64(), values, values.length).repeats())
                .isCloseTo(exact, within(0.01));
    }
}
