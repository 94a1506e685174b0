package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.io.OutputFile;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import dev.inlay.vector.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

class TextWriteTest {
    private enum Format {
        CSV,
        EXCEL_CSV,
        JSONL
    }

    private static final Schema IDS = Schema.of(Field.required("id", Type.int64()));

    @Test
    void csvKeepsNullApartFromEmptyText() {
        BinaryVector texts = BinaryVector.ofStrings(null, "", "plain é", "a,b", "say \"hi\"", "a\nb", " x", "=1");
        assertThat(print(Format.CSV, Type.string(), texts))
                .isEqualTo("v\n\n\"\"\nplain é\n\"a,b\"\n\"say \"\"hi\"\"\"\n\"a\nb\"\n\" x\"\n=1\n");
    }

    @Test
    void excelCsvDefusesFormulasInNamesAndValuesButNotNumbers() {
        Schema schema = Schema.of(Field.required("=name", Type.string()), Field.required("n", Type.int32()));
        Batch batch = Batch.of(
                schema, BinaryVector.ofStrings("=1+1", "  @x", "\tx", "＋1", "a=b"), IntVector.of(-1, 2, 3, 4, 5));
        assertThat(print(Format.EXCEL_CSV, batch).split("\r\n", -1))
                .containsExactly(
                        "\uFEFF\"'=name\",\"n\"",
                        "\"'=1+1\",-1",
                        "\"'  @x\",2",
                        "\"'\tx\",3",
                        "\"'＋1\",4",
                        "\"a=b\",5",
                        "");
        assertThat(print(Format.EXCEL_CSV, Type.binary(), BinaryVector.of(new byte[][] {{(byte) 0xF8}})))
                .contains("\"'+A==\"");
        assertThat(print(Format.EXCEL_CSV, Type.date(), IntVector.of(-719_529))).contains("'-0001-12-31");
    }

    @Test
    void aFileAppearsWholeOrNotAtAll(@TempDir Path folder) throws IOException {
        Batch ids = Batch.of(IDS, LongVector.of(1, 2));
        assertThat(Csv.write(sourceOf(ids), folder.resolve("ids.csv"))).isEqualTo(2);
        assertThat(Json.write(sourceOf(ids), folder.resolve("ids.jsonl"))).isEqualTo(2);
        assertThatThrownBy(() -> Json.write(sourceOf(ids), folder.resolve("ids.csv")))
                .isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> Csv.write(idsThenFailure(3, 10), folder.resolve("broken.csv")))
                .hasMessage("broken");
        assertThat(folder.resolve("ids.csv")).hasContent("id\n1\n2\n");
        assertThat(folder.resolve("ids.jsonl")).hasContent("{\"id\":1}\n{\"id\":2}\n");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("ids.csv", "ids.jsonl");
    }

    @Test
    void aFailingStreamStopsTheSource() {
        OutputStream full = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException("full");
            }
        };
        assertThatThrownBy(() -> Json.write(idsThenFailure(10_000, 3000), full)).hasMessageContaining("full");
    }

    @Test
    void rowTextHasNoQuotes() throws IOException {
        Schema schema = Schema.of(Field.optional("a", Type.string()), Field.required("day", Type.date()));
        List<List<String>> rows = new ArrayList<>();
        RowText.forEachRow(
                sourceOf(Batch.of(schema, BinaryVector.ofStrings("x,\"y", null), IntVector.of(0, 1))), rows::add);
        assertThat(rows).containsExactly(List.of("x,\"y", "1970-01-01"), List.of("null", "1970-01-02"));
    }

    @Test
    void mapsKeepTheirOrderAndRepeatedKeys() {
        MapVector maps =
                MapVector.of(new int[] {0, 3, 3}, BinaryVector.ofStrings("b", "a", "b"), IntVector.of(1, 2, 3));
        Type type = Type.map(Type.string(), Type.int32());
        String entries = "[{\"key\":\"b\",\"value\":1},{\"key\":\"a\",\"value\":2},{\"key\":\"b\",\"value\":3}]";
        assertThat(print(Format.JSONL, type, maps)).isEqualTo("{\"v\":" + entries + "}\n{\"v\":[]}\n");
        assertThat(print(Format.CSV, type, maps)).isEqualTo("v\n\"" + entries.replace("\"", "\"\"") + "\"\n[]\n");
    }

    @Test
    void aNullStructIsNull() {
        BinaryVector uuids = BinaryVector.of(new byte[][] {null, new byte[16]});
        StructVector structs = StructVector.of(List.of(uuids), 2, ColumnVector.validityFromNulls(true, false));
        assertThat(print(Format.JSONL, Type.struct(Field.required("u", Type.uuid())), structs))
                .isEqualTo("{\"v\":null}\n{\"v\":{\"u\":\"00000000-0000-0000-0000-000000000000\"}}\n");
    }

    @Test
    void numbersAreExactAndShort() {
        assertThat(values(
                        Type.float64(),
                        DoubleVector.of(Double.parseDouble("2e23"), -0.0, 0.1, Double.NaN, Double.NEGATIVE_INFINITY)))
                .containsExactly("2.0E23", "-0.0", "0.1", "\"NaN\"", "\"-Infinity\"");
        assertThat(values(Type.float32(), FloatVector.of(0.1f, Float.POSITIVE_INFINITY)))
                .containsExactly("0.1", "\"Infinity\"");
        assertThat(values(Type.integer(64, false), LongVector.of(-1, Long.MIN_VALUE)))
                .containsExactly("18446744073709551615", "9223372036854775808");
        assertThat(values(Type.integer(32, false), IntVector.of(-1))).containsExactly("4294967295");
    }

    @Test
    void timesHaveTheDigitsOfTheirUnit() {
        assertThat(values(Type.timestamp(TimeUnit.MICROS), LongVector.of(-1, Long.MAX_VALUE)))
                .containsExactly("\"1969-12-31T23:59:59.999999Z\"", "\"+294247-01-10T04:00:54.775807Z\"");
        assertThat(values(Type.localTimestamp(TimeUnit.NANOS), LongVector.of(Long.MIN_VALUE)))
                .containsExactly("\"1677-09-21T00:12:43.145224192\"");
        assertThat(values(Type.time(TimeUnit.MILLIS), IntVector.of(43_200_001, 86_400_000)))
                .containsExactly("\"12:00:00.001\"", "\"24:00:00.000\"");
    }

    @Property(seed = "1", tries = 300)
    void datesPrintAsJavaTimeDoes(@ForAll @IntRange(min = -800_000, max = 3_000_000) int day) {
        assertThat(values(Type.date(), IntVector.of(day))).containsExactly("\"" + LocalDate.ofEpochDay(day) + "\"");
    }

    @Property(seed = "2", tries = 500)
    void decimalsPrintAsBigDecimalDoes(
            @ForAll @BigRange(min = "-99999999999999999999", max = "99999999999999999999") BigInteger unscaled,
            @ForAll @IntRange(max = 30) int scale) {
        assertThat(values(Type.decimal(38, scale), BinaryVector.of(new byte[][] {unscaled.toByteArray()})))
                .containsExactly(new BigDecimal(unscaled, scale).toPlainString());
    }

    @Property(seed = "3", tries = 1000)
    void anyBytesBecomeTheJsonOfTheirText(@ForAll byte[] noise, @ForAll String text) throws IOException {
        for (byte[] bytes : List.of(noise, Arrays.copyOf(noise, 3), text.getBytes(UTF_8))) {
            String line = print(Format.JSONL, Type.string(), BinaryVector.of(new byte[][] {bytes}));
            String decoded = new String(bytes, UTF_8);
            try (JsonParser parser =
                    new JsonFactory().createParser(ObjectReadContext.empty(), line.substring("{\"v\":".length()))) {
                parser.nextToken();
                assertThat(parser.getString()).isEqualTo(decoded);
            }
        }
    }

    @Test
    void eachBatchUsesItsOwnDictionary() {
        Schema schema = Schema.of(Field.optional("v", Type.string()));
        long[] validity = ColumnVector.validityFromNulls(false, true, false);
        BinaryVector first = BinaryVector.ofIds(BinaryVector.ofStrings("a", ""), new int[] {1, 0, 0}, 3, validity);
        BinaryVector second = BinaryVector.ofIds(BinaryVector.ofStrings("c"), new int[] {0}, 1, null);
        assertThat(print(Format.CSV, Batch.of(schema, first), Batch.of(schema, first), Batch.of(schema, second)))
                .isEqualTo("v\n\"\"\n\na\n\"\"\n\na\nc\n");
    }

    @Test
    void aLongDictionaryEntryIsNotMultipliedInMemory() throws IOException {
        BinaryVector repeated =
                BinaryVector.ofIds(BinaryVector.ofStrings("x".repeat(1 << 20)), new int[2100], 2100, null);
        Batch batch = Batch.of(Schema.of(Field.required("v", Type.string())), repeated);
        long[] total = {0};
        OutputStream counter = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                assertThat(length).isLessThan(8 << 20);
                total[0] += length;
            }
        };
        Csv.write(sourceOf(batch), counter);
        assertThat(total[0]).isEqualTo(2 + 2100L * ((1 << 20) + 1));
    }

    @Test
    void threadsKeepTheOrderAndPrintAllRowsBeforeAFailure() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertThatThrownBy(() -> Csv.write(idsThenFailure(60, 3000), out)).hasMessage("broken");
        assertThat(out.toString(UTF_8)
                        .lines()
                        .skip(1)
                        .mapToLong(Long::parseLong)
                        .toArray())
                .isEqualTo(LongStream.range(0, 180_000).toArray());
    }

    private interface Batches {
        void passTo(BatchSink sink) throws IOException;
    }

    private record Source(Schema schema, Batches batches) implements BatchSource {
        @Override
        public void forEachBatch(BatchSink sink) throws IOException {
            batches.passTo(sink);
        }
    }

    private static BatchSource sourceOf(Batch... batches) {
        return new Source(batches[0].schema(), sink -> {
            for (Batch batch : batches) {
                sink.accept(batch);
            }
        });
    }

    /** Reuses its array, as a scan does. */
    private static BatchSource idsThenFailure(int batches, int rows) {
        return new Source(IDS, sink -> {
            long[] ids = new long[rows];
            for (long first = 0; first < (long) batches * rows; first += rows) {
                long start = first;
                Arrays.setAll(ids, i -> start + i);
                sink.accept(Batch.of(IDS, LongVector.of(ids)));
            }
            throw new IOException("broken");
        });
    }

    private static List<String> values(Type type, ColumnVector vector) {
        return print(Format.JSONL, type, vector)
                .lines()
                .map(line -> line.substring("{\"v\":".length(), line.length() - 1))
                .toList();
    }

    private static String print(Format format, Type type, ColumnVector vector) {
        return print(format, Batch.of(Schema.of(Field.optional("v", type)), vector));
    }

    private static String print(Format format, Batch... batches) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            switch (format) {
                case CSV -> Csv.write(sourceOf(batches), out);
                case EXCEL_CSV -> Csv.write(sourceOf(batches), OutputFile.of(out), Csv.Dialect.EXCEL);
                case JSONL -> Json.write(sourceOf(batches), out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        assertThat(Utf8.isValid(out.toByteArray(), 0, out.size())).isTrue();
        return out.toString(UTF_8);
    }
}
