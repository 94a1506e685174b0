package dev.inlay.vector;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static dev.inlay.schema.TimeUnit.MICROS;
import static dev.inlay.schema.TimeUnit.MILLIS;
import static dev.inlay.schema.TimeUnit.NANOS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.LogicalType.Simple;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BatchBuilderTest {
    private static final Type ITEM = Type.struct(required("sku", Type.string()), optional("count", Type.int32()));

    static Stream<Arguments> extremes() {
        return Stream.of(
                arguments(Type.bool(), true),
                arguments(Type.integer(8, true), -128),
                arguments(Type.integer(16, false), 65535),
                arguments(Type.integer(32, false), 4294967295L),
                arguments(Type.int32(), Integer.MIN_VALUE),
                arguments(Type.int64(), Long.MIN_VALUE),
                arguments(Type.integer(64, false), new BigInteger("18446744073709551615")),
                arguments(Type.float16(), 65504f),
                arguments(Type.float32(), Float.NaN),
                arguments(Type.float64(), -0.0),
                arguments(Type.decimal(18, 2), new BigDecimal("-9999999999999999.99")),
                arguments(Type.decimal(38, 2), new BigDecimal("-0.01")),
                arguments(Type.date(), LocalDate.of(1, 1, 1)),
                arguments(Type.time(MILLIS), LocalTime.parse("23:59:59.999")),
                arguments(Type.timestamp(NANOS), Instant.parse("1677-09-21T00:12:43.145224192Z")),
                arguments(Type.localTimestamp(MICROS), LocalDateTime.parse("1969-12-31T23:59:59.999999")),
                arguments(PrimitiveType.of(PhysicalType.INT96, Simple.NONE), Instant.parse("0001-01-01T00:00:00.5Z")),
                arguments(Type.string(), "città 😀"),
                arguments(Type.fixed(2), new byte[] {1, -1}),
                arguments(Type.uuid(), new UUID(-1, 2)),
                arguments(Type.interval(), new Interval(1, 2, 4294967295L)),
                arguments(Type.list(Type.list(Type.string())), Arrays.asList(List.of("a"), null, List.of())),
                arguments(Type.map(Type.string(), ITEM), Map.of("k", Map.of("sku", "s", "count", 2))));
    }

    @ParameterizedTest
    @MethodSource("extremes")
    void valuesComeBackFromEveryWayOfAppending(Type type, Object value) {
        Schema schema = Schema.of(optional("x", type));
        BatchBuilder builder = new BatchBuilder(schema);
        builder.endRow();
        builder.column(0).appendRepeated(value, 100);
        builder.endRows(100);
        BatchBuilder copy = new BatchBuilder(schema);
        copy.appendRows(builder.build().take(100, 0), 0, 2);
        copy.appendRows(builder.build(), 0, 2);

        assertThat(column(copy).toArray()).isEqualTo(new Object[] {value, null, null, value});
    }

    static Stream<Arguments> misfits() {
        return Stream.of(
                arguments(Type.integer(8, true), 128),
                arguments(Type.integer(32, false), -1),
                arguments(Type.integer(64, false), -1),
                arguments(Type.integer(64, false), BigInteger.TWO.pow(64)),
                arguments(Type.int32(), new BigDecimal("1.5")),
                arguments(Type.int64(), "1"),
                arguments(Type.float16(), 0.1f),
                arguments(Type.float32(), 0.1),
                arguments(Type.float64(), Long.MAX_VALUE),
                arguments(Type.decimal(4, 2), 100),
                arguments(Type.decimal(4, 2), new BigDecimal("0.001")),
                arguments(Type.decimal(30, 2), new BigDecimal("1.001")),
                arguments(Type.decimal(30, 2), new BigDecimal("1E+999999999")),
                arguments(Type.decimal(30, 2), new BigDecimal("1E-999999999")),
                arguments(Type.date(), LocalDate.MAX),
                arguments(Type.date(), 3),
                arguments(Type.time(MILLIS), LocalTime.ofNanoOfDay(1000)),
                arguments(Type.timestamp(NANOS), Instant.parse("9999-01-01T00:00:00Z")),
                arguments(Type.timestamp(MICROS), LocalDateTime.parse("2020-01-01T00:00")),
                arguments(Type.string(), "a" + (char) 0xD800),
                arguments(Type.string(), new byte[] {-1}),
                arguments(Type.fixed(2), new byte[3]),
                arguments(PrimitiveType.of(PhysicalType.INT32, Simple.UNKNOWN), 0),
                arguments(Type.listOfRequired(Type.string()), Arrays.asList("a", null)),
                arguments(Type.list(ITEM), List.of(Map.of("sku", "a"), Map.of("count", 1))));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void aValueThatWouldChangeIsRejectedWithItsWholeRow(Type type, Object value) {
        BatchBuilder builder = new BatchBuilder(Schema.of(optional("before", Type.string()), optional("x", type)));
        assertThatThrownBy(() -> builder.appendRow(Arrays.asList(null, value)))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("Column 'x");
        assertThat(builder.byteCount()).isZero();

        builder.appendRow(Map.of("before", "kept"));
        assertThat(column(builder)).containsExactly("kept");
    }

    @Test
    void truncationRoundsTowardsThePast() {
        BatchBuilder builder = new BatchBuilder(Schema.of(required("at", Type.timestamp(MILLIS))));
        builder.truncateTimes(true);
        builder.appendRow(List.of(Instant.EPOCH.minusNanos(1)));
        assertThat(column(builder)).containsExactly(Instant.EPOCH.minusMillis(1));
    }

    @Test
    void aMisspeltNameIsAnErrorRatherThanANull() {
        BatchBuilder builder = new BatchBuilder(Schema.of(required("amount", Type.int32())));
        assertThatThrownBy(() -> builder.appendRow(Map.of("amout", 1)))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("did you mean 'amount'");
    }

    @Test
    void largeValuesFillABatchEarlyAndClearingForgetsNulls() {
        BatchBuilder builder = new BatchBuilder(Schema.of(optional("x", Type.list(Type.int64()))), 100, 1000);
        builder.endRow();
        assertThat(builder.isFull()).isFalse();
        builder.appendRow(List.of(new long[125]));
        assertThat(builder.isFull()).isTrue();

        builder.clear();
        builder.appendRow(List.of(List.of(1L)));
        builder.endRow();
        assertThat(column(builder)).containsExactly(List.of(1L), null);
    }

    private static List<Object> column(BatchBuilder builder) {
        Batch batch = builder.build();
        List<Object> values = new ArrayList<>();
        IntStream.range(0, batch.rowCount())
                .forEach(row -> values.add(Values.get(batch.schema().field(0).type(), batch.column(0), row)));
        return values;
    }

    @Test
    void textIsCopiedWhetherOrNotItLiesEndToEnd() {
        Schema schema = Schema.of(Field.optional("c", Type.string()));
        byte[] data = {'a', 'b', 'c', 'd', 'e'};
        Batch source = Batch.of(schema, BinaryVector.of(data, new int[] {0, 1, 3, 4}, new int[] {1, 2, 0, 1}, 4, null));
        BatchBuilder copy = new BatchBuilder(schema);

        copy.appendRows(source, 1, 4);
        copy.appendRows(source, 1, 3);
        copy.appendRows(source, 0, 2);

        BinaryVector copied = copy.build().binaries(0);
        assertThat(IntStream.range(0, copied.size()).mapToObj(copied::string))
                .containsExactly("bc", "", "e", "bc", "", "a", "bc");
    }
}
