package dev.inlay.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CastTest {
    private static Schema column(Type type) {
        return Schema.of(Field.optional("v", type));
    }

    private static Batch batch(Schema schema, Object... values) {
        BatchBuilder builder = new BatchBuilder(schema);
        for (Object value : values) {
            builder.appendRow(List.of(value));
        }
        return builder.build();
    }

    static Stream<Arguments> inexact() {
        LocalDate day = LocalDate.of(2024, 3, 25);
        Type local = Type.localTimestamp(TimeUnit.MICROS);
        return Stream.of(
                arguments(Type.float64(), Double.NaN, Type.int64()),
                arguments(Type.float64(), 0x1p63, Type.int64()),
                arguments(Type.float64(), 0.1 + 0.2, Type.decimal(9, 2)),
                arguments(Type.float64(), 0.1, Type.float32()),
                arguments(Type.int64(), 123456789012345680L + 1, Type.float64()),
                arguments(Type.int32(), -1, Type.integer(32, false)),
                arguments(Type.int32(), 1, Type.bool()),
                arguments(Type.int32(), 1, Type.date()),
                arguments(Type.decimal(38, 20), new BigDecimal("0.10000000000000000001"), Type.float64()),
                arguments(local, day.atTime(0, 0, 1), Type.date()),
                arguments(local, day.atStartOfDay(), Type.timestamp(TimeUnit.MICROS)),
                arguments(Type.timestamp(TimeUnit.NANOS), Instant.ofEpochSecond(0, 1), Type.timestamp(TimeUnit.MICROS)),
                arguments(Type.string(), "2024-03-25 10:00", Type.timestamp(TimeUnit.MICROS)),
                arguments(Type.string(), "5", Type.int32()),
                arguments(Type.string(), "not JSON", Type.json()),
                arguments(Type.list(Type.int32()), List.of(), Type.int32()));
    }

    @ParameterizedTest
    @MethodSource("inexact")
    void aValueWithoutAnEqualIsRefused(Type from, Object value, Type to) {
        assertThatThrownBy(() -> Cast.of(column(from), column(to)).apply(batch(column(from), value)))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Column 'v'", "does not fit " + to);
    }

    @Test
    void fieldsPairByNameAndARefusalSaysWhere() {
        Schema from = Schema.parse("message m { optional group s { optional int64 a; optional binary b (STRING); } }");
        Schema to = Schema.parse(
                "message m { optional group S { optional int32 B; optional int32 A; } optional int32 c; }");
        Cast cast = Cast.throughText(from, to);
        Map<String, Object> fits = Map.of("a", 1L, "b", "02");

        assertThat(Values.row(cast.apply(batch(from, fits)), 0))
                .containsEntry("S", Map.of("A", 1, "B", 2))
                .containsEntry("c", null);
        assertThat(cast.refusal(batch(from, fits, Map.of("a", 1L << 40))))
                .isEqualTo(new Cast.Refusal(List.of("S", "A"), 1, "Column 'S.A': 1099511627776 does not fit int32"));
    }
}
