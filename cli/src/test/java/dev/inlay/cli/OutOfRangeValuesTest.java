package dev.inlay.cli;

import static dev.inlay.cli.Run.inlay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.RowCursor;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Times outside the day and numbers past their type's range, as other writers store them. */
class OutOfRangeValuesTest {
    private static final WriteOptions AS_STORED =
            WriteOptions.defaults().withRangeChecks(false).withBloomFilter("v");

    @TempDir
    Path folder;

    /** A column whose values descend, with the text of each. */
    record Sample(String field, ColumnVector values, List<String> texts) {
        Sample(String field, ColumnVector values, String... texts) {
            this(field, values, List.of(texts));
        }
    }

    static Stream<Sample> samples() {
        String[] wide = {"1" + "0".repeat(30), "1" + "0".repeat(29), "7", "-1" + "0".repeat(29), "-2" + "0".repeat(30)};
        BinaryVector digits = BinaryVector.of(
                Stream.of(wide).map(text -> new BigInteger(text).toByteArray()).toArray(byte[][]::new));
        return Stream.of(
                new Sample(
                        "int32 v (TIME(MILLIS,true))",
                        IntVector.of(360_000_001, 86_400_000, 1000, -1500),
                        "100:00:00.001",
                        "24:00:00.000",
                        "00:00:01.000",
                        "-00:00:01.500"),
                new Sample(
                        "int64 v (TIME(MICROS,false))",
                        LongVector.of(Long.MAX_VALUE, 0, Long.MIN_VALUE),
                        "2562047788:00:54.775807",
                        "00:00:00.000000",
                        "-2562047788:00:54.775808"),
                new Sample(
                        "int32 v (DECIMAL(3,2))",
                        LongVector.of(Integer.MAX_VALUE, 5, Integer.MIN_VALUE),
                        "21474836.47",
                        "0.05",
                        "-21474836.48"),
                new Sample(
                        "fixed_len_byte_array(2) v (DECIMAL(3,0))",
                        LongVector.of(32_767, 5, -32_768),
                        "32767",
                        "5",
                        "-32768"),
                new Sample("fixed_len_byte_array(16) v (DECIMAL(19,0))", digits, wide),
                new Sample("binary v (DECIMAL(19,0))", digits, wide),
                new Sample("int32 v (INTEGER(8,true))", IntVector.of(300, 1, -300), "300", "1", "-300"));
    }

    private Path write(String name, String field, ColumnVector values, WriteOptions options) throws IOException {
        Schema schema = Schema.parse("message m { required " + field + "; }");
        Path file = folder.resolve(name);
        try (BatchWriter out = ParquetWriter.to(file, options).batches(schema)) {
            out.write(Batch.of(schema, values));
            out.commit();
        }
        return file;
    }

    private Path write(String name, Sample sample) throws IOException {
        return write(name, sample.field, sample.values, AS_STORED);
    }

    private static List<String> printed(Path path) {
        return inlay("cat", "-f", "csv", path).succeeded().lines().skip(1).toList();
    }

    @ParameterizedTest
    @MethodSource("samples")
    void theyPrintAndFilterAsStored(Sample sample) throws IOException {
        Path file = write("a.parquet", sample);
        assertThat(printed(file)).isEqualTo(sample.texts);
        for (String format : List.of("table", "jsonl", "excel-csv")) {
            assertThat(inlay("cat", "-f", format, file).succeeded()).contains(sample.texts);
        }
        assertThat(inlay("inspect", file).succeeded()).contains(sample.texts.size() + " rows");
        for (String text : sample.texts) {
            String literal = text.contains(":") ? "'" + text + "'" : text;
            assertThat(inlay("count", "-w", "v = " + literal, file).succeeded()).isEqualTo("1\n");
            assertThat(inlay("count", "-w", "v > " + literal, file).succeeded())
                    .isEqualTo(sample.texts.indexOf(text) + "\n");
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void theyConvertAsStored(Sample sample) throws IOException {
        Path file = write("a.parquet", sample);
        inlay("convert", file, folder.resolve("copy.parquet")).succeeded();
        assertThat(printed(folder.resolve("copy.parquet"))).isEqualTo(sample.texts);
        inlay("convert", file, folder.resolve("sorted"), "--sort-by", "v desc").succeeded();
        assertThat(printed(folder.resolve("sorted"))).isEqualTo(sample.texts);
    }

    @ParameterizedTest
    @MethodSource("samples")
    void theyCompactAndSortAsStored(Sample sample) throws IOException {
        Path table = Files.createDirectory(folder.resolve("table"));
        write("table/a.parquet", sample);
        write("table/b.parquet", sample);
        List<String> before = printed(table);
        inlay("compact", table).succeeded();
        assertThat(table.resolve("a.parquet")).doesNotExist();
        assertThat(printed(table)).isEqualTo(before);
        inlay("compact", table, "--sort-by", "v desc").succeeded();
        assertThat(printed(table))
                .isEqualTo(sample.texts.stream()
                        .flatMap(text -> Stream.of(text, text))
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aWriterStillRejectsThemFromItsUser(Sample sample) {
        assertThatThrownBy(() -> write("a.parquet", sample.field, sample.values, WriteOptions.defaults()))
                .isInstanceOf(InvalidValueException.class);
    }

    @Test
    void aNumberThatThePhysicalTypeCannotHoldIsNeverWritten() {
        BinaryVector tooWide =
                BinaryVector.of(new byte[][] {BigInteger.ONE.shiftLeft(71).toByteArray()});
        for (Sample sample : List.of(
                new Sample("int32 v (DECIMAL(3,2))", LongVector.of(1L << 31)),
                new Sample("fixed_len_byte_array(2) v (DECIMAL(3,0))", LongVector.of(-32_769)),
                new Sample("fixed_len_byte_array(9) v (DECIMAL(19,0))", tooWide))) {
            assertThatThrownBy(() -> write("a.parquet", sample)).isInstanceOf(InvalidValueException.class);
        }
    }

    @Test
    void noPartitionIsNamedByAValueThatWouldNotReadBack() throws IOException {
        Schema schema = Schema.parse("message m { required int32 id; required int32 v (DECIMAL(3,2)); }");
        Path file = folder.resolve("a.parquet");
        try (BatchWriter out = ParquetWriter.to(file, AS_STORED).batches(schema)) {
            out.write(Batch.of(schema, IntVector.of(1), LongVector.of(12_345)));
            out.commit();
        }
        assertThat(inlay("convert", file, folder.resolve("table"), "--partition-by", "v")
                        .failed())
                .contains("123.45");
    }

    @Test
    void rowsAndRecordsNameATimeThatJavaLacks() throws IOException {
        record Shift(LocalTime v) {}
        Path file = write("a.parquet", "int32 v (TIME(MILLIS,true))", IntVector.of(86_400_000), AS_STORED);
        assertThatThrownBy(() -> ParquetReader.readAll(file, Shift.class))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("'v'", "86400000 MILLIS", "no LocalTime holds it");
        try (ParquetReader reader = ParquetReader.open(file);
                RowCursor rows = reader.scan().rows()) {
            rows.next();
            assertThatThrownBy(() -> rows.get("v"))
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageContainingAll("'v'", "86400000 MILLIS", "no LocalTime holds it");
        }
    }
}
