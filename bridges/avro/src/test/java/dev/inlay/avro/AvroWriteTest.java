package dev.inlay.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.io.OutputFile;
import dev.inlay.schema.Field;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.Interval;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.Values;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AvroWriteTest {
    private static final Type INT96 = PrimitiveType.of(PhysicalType.INT96, LogicalType.Simple.NONE);

    @TempDir
    Path folder;

    /** Types whose values are the same Java objects in Avro's reader as in Inlay. */
    static Stream<Arguments> sameInAvro() {
        return Stream.of(
                Arguments.of(Type.bool(), true),
                Arguments.of(Type.int32(), Integer.MIN_VALUE),
                Arguments.of(Type.int64(), Long.MIN_VALUE),
                Arguments.of(Type.float32(), -0.0f),
                Arguments.of(Type.float64(), Double.NaN),
                Arguments.of(Type.decimal(9, 2), new BigDecimal("-9999999.99")),
                Arguments.of(Type.decimal(38, 10), new BigDecimal("-1234567890123456789012345678.0123456789")),
                Arguments.of(Type.date(), LocalDate.of(1, 1, 1)),
                Arguments.of(Type.time(TimeUnit.MILLIS), LocalTime.parse("23:59:59.999")),
                Arguments.of(Type.time(TimeUnit.MICROS), LocalTime.parse("23:59:59.999999")),
                Arguments.of(Type.timestamp(TimeUnit.MILLIS), Instant.parse("1969-12-31T23:59:59.999Z")),
                Arguments.of(Type.timestamp(TimeUnit.MICROS), Instant.parse("9999-12-31T23:59:59.999999Z")),
                Arguments.of(Type.timestamp(TimeUnit.NANOS), Instant.parse("2024-01-01T00:00:00.000000001Z")),
                Arguments.of(Type.localTimestamp(TimeUnit.MILLIS), LocalDateTime.parse("1900-01-01T00:00:00.001")),
                Arguments.of(Type.localTimestamp(TimeUnit.MICROS), LocalDateTime.parse("1900-01-01T00:00:00.000001")),
                Arguments.of(Type.localTimestamp(TimeUnit.NANOS), LocalDateTime.parse("2000-01-01T00:00:00.000000001")),
                Arguments.of(Type.uuid(), UUID.fromString("f0000000-0000-0000-0000-000000000001")));
    }

    @ParameterizedTest
    @MethodSource("sameInAvro")
    void avroReadsEachValueAndNull(Type type, Object value) throws IOException {
        assertThat(column(rows(type, value, null, value))).containsExactly(value, null, value);
    }

    @ParameterizedTest
    @MethodSource("sameInAvro")
    void eachTypeComesBackAsItWas(Type type, Object value) throws IOException {
        assertRoundTrip(rows(type, value, null, value));
    }

    @Test
    void nestingIdsAndBytesComeBackAsTheyWere() throws IOException {
        assertRoundTrip(nested());
        assertRoundTrip(rows(Type.interval(), new Interval(1, 2, 3), null));
        assertRoundTrip(rows(Type.fixed(2), new byte[] {1, -1}, null));
        assertRoundTrip(rows(Type.binary(), new byte[0], null));
    }

    /** A decimal comes back on bytes, as Avro has it. */
    private static Field asImported(Field field) {
        return field.type() instanceof PrimitiveType type && type.precision() > 0
                ? field.withType(PrimitiveType.of(PhysicalType.BYTE_ARRAY, type.logical()))
                : field;
    }

    private void assertRoundTrip(BatchSource rows) throws IOException {
        Path file = Files.createTempDirectory(folder, "").resolve("rows.avro");
        Avro.write(rows, file);
        BatchSource back = Avro.source(file);
        assertThat(back.schema().fields())
                .isEqualTo(rows.schema().fields().stream()
                        .map(AvroWriteTest::asImported)
                        .toList());
        assertThat(valuesOf(back))
                .usingRecursiveComparison()
                .withEqualsForType(Double::equals, Double.class)
                .withEqualsForType(Float::equals, Float.class)
                .isEqualTo(valuesOf(rows));
    }

    private static List<Object> valuesOf(BatchSource source) throws IOException {
        List<Object> rows = new ArrayList<>();
        source.forEachBatch(batch -> {
            for (int i = 0; i < batch.rowCount(); i++) {
                rows.add(Values.row(batch, i));
            }
        });
        return rows;
    }

    @Test
    void typesThatAvroLacksKeepTheirValues() throws IOException {
        assertThat(column(vector(Type.integer(8, true), IntVector.of(-128)))).containsExactly(-128);
        assertThat(column(vector(Type.integer(32, false), IntVector.of(-1)))).containsExactly(4294967295L);
        assertThat(column(vector(Type.integer(64, false), LongVector.of(-1))))
                .containsExactly(new BigDecimal("18446744073709551615"));
        assertThat(column(vector(Type.time(TimeUnit.NANOS), LongVector.of(1000))))
                .containsExactly(LocalTime.ofNanoOfDay(1000));
        assertThat(column(vector(INT96, int96(1000)))).containsExactly(Instant.ofEpochSecond(0, 1000));
        assertThat(column(rows(PrimitiveType.of(PhysicalType.INT32, LogicalType.Simple.UNKNOWN), (Object) null)))
                .containsExactly((Object) null);
    }

    @Test
    void textAndBytesAreKept() throws IOException {
        assertThat(column(rows(Type.string(), "", "é😀"))).containsExactly(new Utf8(""), new Utf8("é😀"));
        assertThat(column(rows(Type.binary(), (Object) new byte[] {-1})))
                .containsExactly(ByteBuffer.wrap(new byte[] {-1}));
        GenericFixed duration = (GenericFixed)
                column(rows(Type.interval(), new Interval(1, 2, 3))).get(0);
        assertThat(duration.bytes()).containsExactly(1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0);
        assertThat(duration.getSchema().getProp("logicalType")).isEqualTo("duration");
    }

    @Test
    void nestedValuesKeepNullsApartFromEmptyOnes() throws IOException {
        assertThat(read(bytesOf(nested())))
                .map(GenericRecord::toString)
                .containsExactly(
                        "{\"id\": 1, \"lists\": [[1, null], [], null], \"tags\": {\"a\": {\"string\": \"x\"}}}",
                        "{\"id\": 2, \"lists\": [], \"tags\": {}}",
                        "{\"id\": 3, \"lists\": null, \"tags\": null}");
        assertThat(read(bytesOf(nested())).get(0).getSchema().getField("id").getObjectProp("field-id"))
                .isEqualTo(7);
    }

    private static BatchSource nested() {
        Schema schema = Schema.of(
                Field.required("id", Type.int32()).withId(7),
                Field.optional("lists", Type.list(Type.list(Type.int32()))),
                Field.optional("tags", Type.map(Type.string(), Type.struct(Field.optional("string", Type.string())))));
        return rowsOf(
                schema,
                Arrays.asList(
                        1, Arrays.asList(Arrays.asList(1, null), List.of(), null), Map.of("a", Map.of("string", "x"))),
                Arrays.asList(2, List.of(), Map.of()),
                Arrays.asList(3, null, null));
    }

    @Test
    void aMapWithOtherKeysIsAnArrayOfEntries() throws IOException {
        assertThat(column(rows(Type.map(Type.int32(), Type.string()), Map.of(1, "a"))))
                .hasToString("[[{\"key\": 1, \"value\": \"a\"}]]");
    }

    @Test
    void typesOfOneShapeGetDifferentNames() throws IOException {
        Type pair = Type.struct(Field.required("a", Type.fixed(1)), Field.required("Value", Type.fixed(2)));
        Map<String, byte[]> value = Map.of("a", new byte[1], "Value", new byte[2]);
        Schema schema = Schema.of(Field.required("Row", pair), Field.required("row", pair));
        assertThat(read(bytesOf(rowsOf(schema, List.of(value, value))))).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
    void manyBlocksAreWrittenWithEachCodec(String codec) throws IOException {
        long[] ids = LongStream.range(0, 50_000).toArray();
        Path file = folder.resolve("ids.avro");
        BatchSource rows = vector(Type.int64(), LongVector.of(ids));
        assertThat(Avro.write(rows, OutputFile.create(file, false), CodecFactory.fromString(codec)))
                .isEqualTo(ids.length);
        assertThat(read(Files.readAllBytes(file)).stream()
                        .mapToLong(row -> (Long) row.get(0))
                        .toArray())
                .isEqualTo(ids);
    }

    @Test
    void noRowsMakeAFileWithASchema() throws IOException {
        assertThat(column(rows(Type.int32()))).isEmpty();
    }

    static Stream<Arguments> beyondAvro() {
        return Stream.of(
                Arguments.of(Type.time(TimeUnit.NANOS), LongVector.of(0, 1), "nanoseconds"),
                Arguments.of(Type.time(TimeUnit.MILLIS), IntVector.of(0, 86_400_000), "outside the day"),
                Arguments.of(INT96, int96(0, 1), "nanoseconds"),
                Arguments.of(Type.decimal(2, 0), LongVector.of(99, -100), "precision"),
                Arguments.of(Type.string(), BinaryVector.of(new byte[][] {{}, {-1}}), "UTF-8"),
                Arguments.of(
                        Type.map(Type.string(), Type.int32()),
                        MapVector.of(new int[] {0, 1, 3}, BinaryVector.ofStrings("a", "a", "a"), IntVector.of(1, 2, 3)),
                        "key twice"));
    }

    @ParameterizedTest
    @MethodSource("beyondAvro")
    void aValueThatAvroWouldChangeIsRefusedAndLeavesNoFile(Type type, ColumnVector values, String reason) {
        assertThatThrownBy(() -> Avro.write(vector(type, values), folder.resolve("out.avro")))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Row 2", "'v'", reason);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aNameThatAvroForbidsIsRefused() {
        BatchSource rows = rows(Type.struct(Field.optional("unit price", Type.int32())));
        assertThatThrownBy(() -> Avro.write(rows, folder.resolve("out.avro")))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("'v.unit price'");
        assertThat(folder).isEmptyDirectory();
    }

    private static BinaryVector int96(long... nanosOfFirstDay) {
        return BinaryVector.of(Arrays.stream(nanosOfFirstDay)
                .mapToObj(nanos -> ByteBuffer.allocate(12)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putLong(nanos)
                        .putInt(2_440_588)
                        .array())
                .toArray(byte[][]::new));
    }

    private record OneBatch(Batch batch) implements BatchSource {
        @Override
        public Schema schema() {
            return batch.schema();
        }

        @Override
        public void forEachBatch(BatchSink sink) throws IOException {
            sink.accept(batch);
        }
    }

    private static BatchSource vector(Type type, ColumnVector values) {
        return new OneBatch(Batch.of(Schema.of(Field.optional("v", type)), values));
    }

    private static BatchSource rows(Type type, Object... values) {
        return rowsOf(
                Schema.of(Field.optional("v", type)),
                Arrays.stream(values)
                        .map(value -> Arrays.asList(new Object[] {value}))
                        .toArray(List<?>[]::new));
    }

    private static BatchSource rowsOf(Schema schema, List<?>... rows) {
        BatchBuilder batch = new BatchBuilder(schema);
        for (List<?> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                batch.column(i).append(row.get(i));
            }
            batch.endRow();
        }
        return new OneBatch(batch.build());
    }

    private static byte[] bytesOf(BatchSource rows) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Avro.write(rows, out);
        return out.toByteArray();
    }

    private static List<Object> column(BatchSource rows) throws IOException {
        return read(bytesOf(rows)).stream().map(row -> row.get(0)).toList();
    }

    private static List<GenericRecord> read(byte[] file) throws IOException {
        GenericData model = new GenericData();
        Stream.of(
                        new Conversions.DecimalConversion(),
                        new Conversions.UUIDConversion(),
                        new TimeConversions.DateConversion(),
                        new TimeConversions.TimeMillisConversion(),
                        new TimeConversions.TimeMicrosConversion(),
                        new TimeConversions.TimestampMillisConversion(),
                        new TimeConversions.TimestampMicrosConversion(),
                        new TimeConversions.TimestampNanosConversion(),
                        new TimeConversions.LocalTimestampMillisConversion(),
                        new TimeConversions.LocalTimestampMicrosConversion(),
                        new TimeConversions.LocalTimestampNanosConversion())
                .forEach(model::addLogicalTypeConversion);
        List<GenericRecord> rows = new ArrayList<>();
        try (DataFileStream<GenericRecord> in =
                new DataFileStream<>(new ByteArrayInputStream(file), new GenericDatumReader<>(null, null, model))) {
            in.forEach(rows::add);
        }
        return rows;
    }
}
