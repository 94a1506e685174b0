package dev.inlay.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class Float16Test {
    @Test
    void everyNumberSurvivesTheRoundTrip() {
        assertThat(IntStream.range(0, 1 << 16)
                        .filter(bits ->
                                !Float.isNaN(Float16.toFloat(bits)) && Float16.toBits(Float16.toFloat(bits)) != bits))
                .isEmpty();
    }

    @Test
    void knownValuesAndTiesConvertAsTheStandardSays() {
        assertThat(Float16.toFloat(0x3C00)).isEqualTo(1f);
        assertThat(Float16.toFloat(0x0001)).isEqualTo(0x1p-24f);
        assertThat(Float16.toFloat(0xFBFF)).isEqualTo(-65504f);
        assertThat(Float16.toFloat(Float16.toBits(Double.NaN))).isNaN();
        assertThat(Float16.toBits(2049)).isEqualTo(Float16.toBits(2048));
        assertThat(Float16.toBits(2051)).isEqualTo(Float16.toBits(2052));
        assertThat(Float16.toBits(65520)).isEqualTo(0x7C00);
    }
}
