package dev.inlay.cli;

import static dev.inlay.cli.Run.inlay;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.reader.ParquetReader;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A folder that holds one day three times: as Spark 2 stores it, as a later Spark marks it, and proleptic. */
class EarlyDatesTest {
    private static final String VERSION = "org.apache.spark.version";
    private static final LocalDate DAY = LocalDate.of(1500, 1, 1);

    record Event(LocalDate day) {}

    @TempDir
    Path folder;

    private Path table;

    @BeforeEach
    void writeTheFiles() throws IOException {
        table = folder.resolve("table");
        write("old", DAY.plusDays(9), "3.5.1", "2.4.8");
        write("marked", DAY.plusDays(9), "future", "legacy");
        write("proleptic", DAY, "", "");
    }

    /** No writer of Inlay's claims the hybrid calendar, so the claim is put into the footer afterwards. */
    private void write(String name, LocalDate stored, String written, String claimed) throws IOException {
        Path file = table.resolve(name + ".parquet");
        WriteOptions options = WriteOptions.defaults()
                .withBloomFilter("day")
                .withMetadata(Map.of(VERSION, "3.5.1", "org.apache.spark.futureDateTime", ""));
        ParquetWriter.to(file, options).writeAll(Event.class, List.of(new Event(stored)));
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace(written, claimed), ISO_8859_1);
    }

    @Test
    void eachFileIsReadInItsOwnCalendar() {
        assertThat(inlay("count", "-w", "day = '1500-01-01'", table).succeeded())
                .isEqualTo("3\n");
        assertThat(inlay("count", "-w", "day > '1500-01-01'", table).succeeded())
                .isEqualTo("0\n");
        assertThat(inlay("verify", table).succeeded()).startsWith("OK");
        assertThat(inlay("inspect", table).succeeded())
                .contains("Julian calendar")
                .doesNotContain("1500-01-10");
    }

    @Test
    void convertStoresProlepticDaysAndNoClaimOfAnotherCalendar() throws IOException {
        for (Path input : List.of(table.resolve("old.parquet"), table.resolve("marked.parquet"), table)) {
            Path output = folder.resolve("from-" + input.getFileName() + ".parquet");
            inlay("convert", input, output).succeeded();
            assertThat(ParquetReader.readAll(output, Event.class)).containsOnly(new Event(DAY));
            try (ParquetReader reader = ParquetReader.open(output)) {
                assertThat(reader.metadata().keyValues()).doesNotContainKey("org.apache.spark.legacyDateTime");
                assertThat(reader.metadata().keyValues().get(VERSION)).isIn("3.1.0", "3.5.1");
            }
        }
    }
}
