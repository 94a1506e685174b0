package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.dataset.Compaction;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.Scan;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZeroRowsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"batches", "rows", "records"})
    void aFileWithoutRowsKeepsItsSchema(String level) throws IOException {
        write(ParquetWriter.to(folder.resolve("file")), level);

        try (ParquetReader file = ParquetReader.open(folder.resolve("file"))) {
            assertThat(file.schema().fields()).isEqualTo(Row.SCHEMA.fields());
            assertEmpty(file.scan());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"batches", "rows", "records"})
    void aDatasetWithoutRowsKeepsItsColumns(String level) throws IOException {
        write(DatasetWriter.to(folder).partitionBy("part").sortBy("noise"), level);
        Compaction.of(folder).sortBy("id").run();

        try (Dataset dataset = Dataset.open(folder)) {
            assertEmpty(dataset.scan());
        }
    }

    private static void write(WriteTarget target, String level) throws IOException {
        switch (level) {
            case "records" -> target.writeAll(Row.class, List.of());
            case "rows" -> target.rows(Row.SCHEMA).commit();
            default -> {
                try (BatchWriter out = target.batches(Row.SCHEMA)) {
                    out.write(Row.batch(0, 0));
                    out.commit();
                }
            }
        }
    }

    private static void assertEmpty(Scan all) throws IOException {
        for (Scan scan :
                List.of(all, all.where("id > 0 OR part = 1"), all.offset(1).limit(1))) {
            assertThat(scan.batches().next()).isNull();
            assertThat(scan.rows().next()).isFalse();
            assertThat(scan.records(Row.class)).isEmpty();
            assertThat(scan.records(Row.class).parallel().toList()).isEmpty();
            assertThat(scan.count()).isZero();
            assertThat(scan.explain().toRead().rows()).isZero();
            assertThat(scan.splits()).isEmpty();
        }
    }
}
