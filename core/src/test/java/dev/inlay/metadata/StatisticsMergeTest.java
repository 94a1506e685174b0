package dev.inlay.metadata;

import static dev.inlay.metadata.Statistics.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.schema.Type;
import org.junit.jupiter.api.Test;

class StatisticsMergeTest {
    @Test
    void oneUnknownCountMakesTheSumUnknown() {
        Statistics known = Statistics.of(Type.float64(), 2, 3, false);
        assertThat(known.merge(known)).isEqualTo(Statistics.of(Type.float64(), 4, 6, false));
        assertThat(known.merge(Statistics.of(Type.float64(), UNKNOWN, 1, false)))
                .isEqualTo(Statistics.of(Type.float64(), UNKNOWN, 4, false));
        assertThat(Statistics.of(Type.float64(), 1, UNKNOWN, false).merge(known))
                .isEqualTo(Statistics.of(Type.float64(), 3, UNKNOWN, false));
    }

    @Test
    void nullsAloneHoldNoNaN() {
        assertThat(Statistics.of(Type.float64(), 0, 3, false).merge(Statistics.of(Type.float64(), 5, UNKNOWN, true)))
                .isEqualTo(Statistics.of(Type.float64(), 5, 3, false));
    }

    @Test
    void valuesWithoutBoundsLeaveTheWholeWithout() {
        Statistics unbounded = Statistics.of(Type.string(), 0, 0, false);
        assertThat(text("a", true, "b", true).merge(unbounded)).isEqualTo(unbounded);
        assertThat(unbounded.merge(text("a", true, "b", true))).isEqualTo(unbounded);
    }

    @Test
    void aBoundIsAsExactAsTheSideThatGivesIt() {
        assertThat(text("a", false, "m", false).merge(text("b", true, "é", true)))
                .isEqualTo(text("a", false, "é", true));
        assertThat(text("a", false, "m", true).merge(text("a", true, "m", false)))
                .isEqualTo(text("a", true, "m", true));
    }

    @Test
    void typesMustAgree() {
        assertThatThrownBy(() -> Statistics.empty(Type.int32()).merge(Statistics.empty(Type.int64())))
                .isInstanceOf(IllegalArgumentException.class);
    }

    private static Statistics text(String min, boolean minExact, String max, boolean maxExact) {
        return Statistics.of(Type.string(), 0, 0, false)
                .withBounds(min.getBytes(UTF_8), minExact, max.getBytes(UTF_8), maxExact);
    }
}
