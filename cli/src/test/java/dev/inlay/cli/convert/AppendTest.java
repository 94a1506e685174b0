package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The types of rows that {@code convert} adds to a dataset. */
class AppendTest {
    @TempDir
    Path folder;

    private Path lake() {
        return folder.resolve("lake");
    }

    private Run run(String name, String text, Object... options) {
        Object[] all =
                Stream.concat(Stream.of("--mode", "append"), Stream.of(options)).toArray();
        return Converted.run(Converted.save(folder, name, text.getBytes(UTF_8)), lake(), all);
    }

    private Converted append(String name, String text, Object... options) {
        return Converted.of(run(name, text, options), lake());
    }

    @Test
    void aPriceWithCentsNeedsWidenWhereTheFirstWereWhole() {
        append("a.csv", "price\n5\n");
        Converted whole = append("b.csv", "PRICE\n6.00\n");
        assertThat(whole.type("price")).isEqualTo("int64");
        assertThat(whole.out()).contains("int64 price");
        assertThat(run("c.csv", "price\n5.50\n").failed())
                .contains("5.50", "--widen")
                .doesNotContain("DatasetWriter");

        Converted widened = append("c.csv", "price\n5.50\n", "--widen");
        assertThat(widened.notes()).contains("'price' of the dataset was int64 and is now decimal(21,2)");
        assertThat(widened.column("price"))
                .containsExactlyInAnyOrder(new BigDecimal("5.00"), new BigDecimal("6.00"), new BigDecimal("5.50"));
    }

    @Test
    void aColumnThatWasEmptyTakesTheTypeOfItsFirstValues() {
        append("a.jsonl", "{\"id\":1,\"n\":null,\"s\":{\"day\":null,\"tags\":[]}}");
        Converted filled = append("b.jsonl", "{\"id\":2,\"n\":1000000,\"s\":{\"day\":\"2024-03-25\",\"tags\":[1]}}");

        assertThat(filled.column("s")).contains(Map.of("day", LocalDate.of(2024, 3, 25), "tags", List.of(1L)));
        assertThat(Run.inlay("count", lake(), "-w", "n > 900000").succeeded()).isEqualTo("1\n");
        assertThat(append("c.jsonl", "{\"id\":3,\"s\":null}").rows()).hasSize(3);
    }

    @Test
    void textTakesTypesThatInferenceWouldNotChoose() {
        String header = "a,b,c,d\n";
        append(
                "a.csv",
                header + "1,10:00,0.5,2024-03-25 10:00\n",
                "--type=a=int8",
                "--type=b=time(millis)",
                "--type=c=float",
                "--type=d=localtimestamp(millis)");
        Converted both = append("b.csv", header + "2,11:30:00,0.1,2024-03-26\n");

        assertThat(Stream.of("a", "b", "c", "d").map(both::type))
                .containsExactly("int8", "time(millis)", "float", "local timestamp(millis)");
        assertThat(both.column("c")).containsExactlyInAnyOrder(0.5f, 0.1f);
    }

    @Test
    void objectsJoinTheDatasetsMapsAndJsonText() {
        append(
                "a.jsonl",
                "{\"m\":{\"a\":1},\"j\":1}",
                "--schema",
                "message m { optional group m (MAP) { repeated group key_value { required binary key (STRING);"
                        + " optional int32 value; } } optional binary j (JSON); }");
        Converted both = append("b.jsonl", "{\"m\":{\"b\":2,\"c\":3},\"j\":{\"x\":[1]}}");

        assertThat(both.column("m")).containsExactlyInAnyOrder(Map.of("a", 1), Map.of("b", 2, "c", 3));
        assertThat(both.column("j")).containsExactlyInAnyOrder("1", "{\"x\":[1]}");
    }

    @Test
    void datesWithAndWithoutATimeJoinDatesAndTimestamps() {
        append("a.csv", "d\n2024-03-25\n");
        Converted midnights = append("b.csv", "d\n2024-03-26 00:00\n2024-03-27\n");
        assertThat(midnights.type("d")).isEqualTo("date");
        assertThat(midnights.notes()).doesNotContain("stays text");

        assertThat(append("c.csv", "d\n2024-03-28 10:00\n2024-03-29\n", "--widen")
                        .column("d"))
                .startsWith(LocalDate.of(2024, 3, 25).atStartOfDay())
                .endsWith(LocalDate.of(2024, 3, 29).atStartOfDay());
    }

    @Test
    void avroInputTakesTheDatasetsTypesToo() throws IOException {
        append("a.csv", "n\n1\n");
        Schema schema = SchemaBuilder.record("r").fields().requiredDouble("N").endRecord();
        Path avro = folder.resolve("b.avro");
        try (DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            out.create(schema, avro.toFile())
                    .append(new GenericRecordBuilder(schema).set("N", 2.0).build());
        }

        assertThat(Converted.of(Converted.run(avro, lake(), "--mode", "append"), lake())
                        .column("n"))
                .containsExactly(1L, 2L);
    }

    @Test
    void parquetInputTakesTheDatasetsTypesToo() {
        append("a.csv", "n\n1\n", "--type", "n=int32");
        Path more = folder.resolve("more.parquet");
        Converted.run(Converted.save(folder, "b.csv", "n\n2\n".getBytes(UTF_8)), more)
                .succeeded();

        assertThat(Converted.of(Converted.run(more, lake(), "--mode", "append"), lake())
                        .column("n"))
                .containsExactlyInAnyOrder(1, 2);
    }

    @Test
    void foldersWithLeadingZerosBecomeNumbersOnRequest() throws IOException {
        Path csv = folder.resolve("csv");
        Files.writeString(Files.createDirectories(csv.resolve("month=01")).resolve("a.csv"), "n\n1\n");
        Files.writeString(Files.createDirectories(csv.resolve("month=10")).resolve("a.csv"), "n\n2\n");
        Converted.run(csv, lake(), "--partition-by", "month").succeeded();

        for (Path in : List.of(csv, lake())) {
            Path out = folder.resolve(in.getFileName() + ".parquet");
            assertThat(Converted.of(Converted.run(in, out, "--type", "month=int32"), out)
                            .column("month"))
                    .containsExactly(1, 10);
        }
        assertThat(Run.inlay("count", lake(), "-w", "month >= 2").succeeded()).isEqualTo("1\n");
    }
}
