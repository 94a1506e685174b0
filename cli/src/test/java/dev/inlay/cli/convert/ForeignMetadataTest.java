package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import dev.inlay.dataset.Dataset;
import dev.inlay.schema.Schema;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code convert} does with the footer entries and the INT96 of other programs. */
class ForeignMetadataTest {
    /** Arrow's schemas of the text {@code k} and the duration {@code wait}, as pyarrow writes them. */
    private static final String SECONDS =
            "/////6AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAIAAABIAAAABAAAAND///8AAAES"
                    + "EAAAABwAAAAEAAAAAAAAAAQAAAB3YWl0AAAGAAgABgAGAAAAAAAAABAAFAAIAAYABwAMAAAAEAAQAAAAAAABBRAAAAAYAAAA"
                    + "BAAAAAAAAAABAAAAawAAAAQABAAEAAAA";

    private static final String MILLIS =
            "/////5gAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAIAAABAAAAABAAAANj///8AAAES"
                    + "EAAAABgAAAAEAAAAAAAAAAQAAAB3YWl0AAAAAMz///8QABQACAAGAAcADAAAABAAEAAAAAAAAQUQAAAAGAAAAAQAAAAAAAAA"
                    + "AQAAAGsAAAAEAAQABAAAAA==";

    private static final int JULIAN_DAY_OF_1970 = 2_440_588;

    @TempDir
    Path folder;

    private Path file(String name, String fields, Map<String, String> keyValues, Object[]... rows) throws IOException {
        Path path = folder.resolve(name);
        try (RowWriter out = ParquetWriter.to(path, WriteOptions.defaults().withMetadata(keyValues))
                .rows(Schema.parse("message m {" + fields + "}"))) {
            for (Object[] row : rows) {
                out.write(Arrays.asList(row));
            }
            out.commit();
        }
        return path;
    }

    private static Converted convert(Path in, Path out, Object... options) {
        return Converted.of(Converted.run(in, out, options), out);
    }

    private static Object[] row(Object... values) {
        return values;
    }

    private Path waits(String name, String unit, long value) throws IOException {
        return file(
                name,
                "optional binary k (STRING); optional int64 wait;",
                Map.of("ARROW:schema", unit),
                row("a", value));
    }

    private static List<String> entries(Path path, String key) throws IOException {
        List<String> values = new ArrayList<>();
        try (Dataset dataset = Dataset.open(path)) {
            dataset.scan().forEachFooter(footer -> values.add(footer.keyValues().get(key)));
        }
        return values;
    }

    /** The fields of an Arrow schema, with the unit of each duration. */
    private static List<String> arrowFields(String text) {
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(text)).position(8);
        var schema = (org.apache.arrow.flatbuf.Schema)
                Message.getRootAsMessage(bytes).header(new org.apache.arrow.flatbuf.Schema());
        return IntStream.range(0, schema.fieldsLength())
                .mapToObj(schema::fields)
                .map(field -> field.typeType() == org.apache.arrow.flatbuf.Type.Duration
                        ? field.name() + " "
                                + org.apache.arrow.flatbuf.TimeUnit.name(((org.apache.arrow.flatbuf.Duration)
                                                field.type(new org.apache.arrow.flatbuf.Duration()))
                                        .unit())
                        : field.name())
                .toList();
    }

    @Test
    void rowsKeepTheirLabelsWhenSortedOrPartitioned() throws IOException {
        String pandas = """
                {"index_columns": [{"kind": "range", "name": null, "start": 101, "stop": 104, "step": 1}], "columns": []}""";
        Path in = file(
                "in.parquet",
                "required int64 n; required binary k (STRING);",
                Map.of("pandas", pandas),
                row(3, "b"),
                row(1, "a"),
                row(2, "b"));

        Path sorted = folder.resolve("sorted.parquet");
        assertThat(convert(in, sorted, "--sort-by", "n").column("__index_level_0__"))
                .containsExactly(102L, 103L, 101L);
        assertThat(entries(sorted, "pandas").get(0)).contains("\"index_columns\":[\"__index_level_0__\"]");
        assertThat(convert(in, folder.resolve("lake"), "--partition-by", "k").column("__index_level_0__"))
                .containsExactly(102L, 101L, 103L);

        Path copy = folder.resolve("copy.parquet");
        assertThat(convert(in, copy, "--type", "n=double").rows().get(0)).containsOnlyKeys("n", "k");
        assertThat(entries(copy, "pandas").get(0)).contains("\"start\":101,\"stop\":104");
    }

    @Test
    void durationsOfTwoUnitsAreConvertedAndNeverPrintedSideBySide() throws IOException {
        waits("in/a.parquet", SECONDS, 5);
        waits("in/b.parquet", MILLIS, 5000);
        Path in = folder.resolve("in");
        assertThat(Run.inlay("cat", in).failed()).contains("a.parquet", "b.parquet", "'wait'");

        Path lake = folder.resolve("lake");
        assertThat(convert(in, lake, "--partition-by", "k").column("wait")).containsExactly(5000L, 5000L);
        assertThat(arrowFields(entries(lake, "ARROW:schema").get(0))).containsExactly("wait MILLISECOND");
    }

    @Test
    void appendedDurationsTakeTheDatasetsUnitOrAreRefused() throws IOException {
        Path lake = waits("lake/old.parquet", SECONDS, 5).getParent();
        assertThat(convert(waits("whole.parquet", MILLIS, 7000), lake, "--mode", "append")
                        .column("wait"))
                .containsExactly(5L, 7L);
        assertThat(Converted.run(waits("part.parquet", MILLIS, 7500), lake, "--mode", "append")
                        .failed())
                .contains("7500", "seconds");
        convert(Files.writeString(folder.resolve("more.csv"), "k,wait\nb,9\n"), lake, "--mode", "append");
        assertThat(entries(lake, "ARROW:schema"))
                .hasSize(3)
                .allSatisfy(text -> assertThat(arrowFields(text)).containsExactly("k", "wait SECOND"));
    }

    @Test
    void avrosSchemaKeepsATypeWhoseDefinitionLeavesForAFolder() throws IOException {
        String avro = """
                {"type": "record", "name": "Trip", "namespace": "shop", "fields": [
                  {"name": "from", "type": {"type": "enum", "name": "City", "symbols": ["ROME", "OSLO"]}},
                  {"name": "to", "type": "City", "doc": "The end"},
                  {"name": "km", "type": ["null", "int"], "default": null}]}""";
        Path in = file(
                "in.parquet",
                "required binary from (ENUM); required binary to (ENUM); optional int32 km;",
                Map.of("parquet.avro.schema", avro),
                row("ROME", "OSLO", 2));
        Path lake = folder.resolve("lake");
        convert(in, lake, "--partition-by", "from", "--type", "km=int64");

        var written = new org.apache.avro.Schema.Parser()
                .parse(entries(lake, "parquet.avro.schema").get(0));
        assertThat(written.getFullName()).isEqualTo("shop.Trip");
        assertThat(written.getFields())
                .extracting(org.apache.avro.Schema.Field::name)
                .containsExactly("to", "km");
        assertThat(written.getField("to").doc()).isEqualTo("The end");
        assertThat(written.getField("to").schema().getFullName()).isEqualTo("shop.City");
        assertThat(written.getField("to").schema().getEnumSymbols()).containsExactly("ROME", "OSLO");
        assertThat(written.getField("km").schema()).hasToString("[\"null\",\"long\"]");
    }

    /** Inlay writes no INT96, so this writes twelve bytes and changes their type in the footer. */
    private Path int96(String name, String... instants) throws IOException {
        List<byte[]> values = new ArrayList<>();
        for (String text : instants) {
            Duration since = Duration.between(Instant.EPOCH, Instant.parse(text));
            values.add(ByteBuffer.allocate(12)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(since.minusDays(since.toDays()).toNanos())
                    .putInt(JULIAN_DAY_OF_1970 + (int) since.toDays())
                    .array());
        }
        Path path = file(
                name,
                "optional group t (LIST) { repeated group list { optional fixed_len_byte_array(12) element; } }",
                Map.of(),
                row(values));
        return Files.writeString(
                path,
                Files.readString(path, ISO_8859_1)
                        .replace("\025\016\025\030", "\025\006\025\030")
                        .replace("\034\025\016", "\034\025\006"),
                ISO_8859_1);
    }

    @Test
    void int96BecomesTheTimestampThatHoldsItOrAnError() throws IOException {
        String early = "0001-01-01T00:00:00Z";
        String late = "9999-12-31T23:59:59.999999Z";
        String fine = "2024-01-01T00:00:00.000000001Z";
        assertThat(convert(int96("far.parquet", early, late), folder.resolve("micros.parquet"))
                        .column("t"))
                .hasToString("[[" + early + ", " + late + "]]");
        assertThat(convert(int96("fine.parquet", fine), folder.resolve("nanos.parquet"))
                        .column("t"))
                .hasToString("[[" + fine + "]]");
        try (Dataset nanos = Dataset.open(folder.resolve("nanos.parquet"))) {
            assertThat(nanos.schema().field(0).type()).hasToString("list<timestamp(nanos)>");
        }
        Path both = int96("both.parquet", fine, early);
        assertThat(Converted.run(both, folder.resolve("none.parquet")).failed()).contains(early, "--type");
        assertThat(convert(both, folder.resolve("text.parquet"), "--type", "t.element=string")
                        .column("t"))
                .hasToString("[[" + fine + ", " + early + "]]");
    }
}
