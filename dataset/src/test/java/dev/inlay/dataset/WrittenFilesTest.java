package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.files;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.row;
import static dev.inlay.dataset.Fixtures.rows;
import static dev.inlay.dataset.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.Storage;
import dev.inlay.metadata.RowGroup;
import dev.inlay.writer.RecordWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WrittenFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a dataset's writer tells of its files, and how it ends row groups and takes metadata. */
class WrittenFilesTest {
    private final Storage storage = Storage.inMemory();

    private void assertDescribeTheDataset(List<WrittenFile> written) throws IOException {
        List<DataFile> listed = files(storage);
        assertThat(written).hasSameSizeAs(listed);
        for (int i = 0; i < listed.size(); i++) {
            assertThat(written.get(i).name()).isEqualTo(listed.get(i).name());
            assertThat(written.get(i).size()).isEqualTo(listed.get(i).size());
            assertThat(written.get(i).partition()).isEqualTo(listed.get(i).partition());
            assertThat(written.get(i).metadata().fileName())
                    .isEqualTo(listed.get(i).name());
            assertThat(written.get(i).metadata().footerChecksum())
                    .isEqualTo(listed.get(i).metadata().footerChecksum());
        }
    }

    private static void write(RecordWriter<Row> out, List<Row> rows) throws IOException {
        for (Row row : rows) {
            out.write(row);
        }
    }

    private static List<Long> rowGroupRows(WrittenFile file) {
        return file.metadata().rowGroups().stream().map(RowGroup::rowCount).toList();
    }

    private static List<String> offsets(List<WrittenFile> files) {
        return files.stream()
                .map(file -> file.metadata().keyValues().get("offset"))
                .toList();
    }

    @Test
    void theFilesComeWithTheirFinalNamesInOrder() throws IOException {
        List<WrittenFile> written = byK(storage, SaveMode.APPEND)
                .maxRowsPerFile(7)
                .writeAll(Row.class, rows(0, 100, "z", "a/b", null, "m"));
        assertThat(written).hasSize(16);
        assertDescribeTheDataset(written);
    }

    @Test
    void partitionValuesHaveTheirTypes() throws IOException {
        Instant at = Instant.parse("2024-03-01T10:00:00Z");
        try (RowWriter out = DatasetWriter.to(storage)
                .partitionBy("n", "day(at)", "price", "code", "at", "share", "open")
                .rows(
                        schema(
                                "required int32 id; required int64 n; required int64 at (TIMESTAMP(MICROS,true));"
                                        + " required int32 price (DECIMAL(5,2)); required binary code (STRING); required double share; required boolean open;"))) {
            out.write(row(1, 7L, at, new BigDecimal("1.50"), "007", 0.1, true));
            List<WrittenFile> written = out.commit();
            assertThat(written.get(0).partition().values())
                    .containsExactly(7L, LocalDate.of(2024, 3, 1), new BigDecimal("1.50"), "007", at, 0.1, true);
            assertDescribeTheDataset(written);
        }
    }

    @Test
    void anAppendListsOnlyItsOwnFilesAndAnIgnoredWriteNone() throws IOException {
        byK(storage, SaveMode.APPEND).writeAll(Row.class, rows(0, 4, "a", "b"));
        assertThat(byK(storage, SaveMode.APPEND).writeAll(Row.class, rows(4, 6, "b")))
                .singleElement()
                .extracting(WrittenFile::partition)
                .isEqualTo(Map.of("k", "b"));
        assertThat(byK(storage, SaveMode.APPEND).writeAll(Row.class, List.of())).isEmpty();
        assertThat(byK(storage, SaveMode.IGNORE).writeAll(Row.class, rows(6, 8, "c")))
                .isEmpty();
    }

    @Test
    void footersBeyondTheBudgetGoToTheSpillFolder(@TempDir Path folder) throws IOException {
        WriteOptions options = WriteOptions.defaults()
                .withMemoryBudget(MemoryBudget.ofBytes(8 << 20))
                .withMetadata("note", "x".repeat(50_000));
        DatasetWriter writer = DatasetWriter.to(storage, options).maxRowsPerFile(1);
        assertThatThrownBy(() -> writer.spillTo(folder.resolve("absent")).writeAll(Row.class, rows(0, 40, "a")))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("spillTo");
        assertDescribeTheDataset(writer.spillTo(folder).writeAll(Row.class, rows(0, 40, "a")));
        assertThat(options.memoryBudget().used()).isZero();
    }

    @Test
    void anEntryGoesIntoTheFilesThatHaveNotEnded() throws IOException {
        try (RecordWriter<Row> out =
                DatasetWriter.to(storage).maxRowsPerFile(10).records(Row.class)) {
            write(out, rows(0, 30, "a"));
            out.endRowGroup();
            out.putMetadata("offset", "29");
            assertThat(out.rowCount()).isEqualTo(30);
            assertThat(offsets(out.commit())).containsExactly(null, null, "29");
        }
    }

    @Test
    void everyPartitionOfASortedWriteGetsTheLastValue() throws IOException {
        try (RecordWriter<Row> out = byK(storage, SaveMode.APPEND).sortBy("id").records(Row.class)) {
            out.putMetadata("offset", "1");
            write(out, rows(0, 30, "a", "b"));
            out.putMetadata("offset", "2");
            assertThatIllegalArgumentException().isThrownBy(() -> out.putMetadata("inlay.partition.schema", ""));
            assertThat(offsets(out.commit())).containsExactly("2", "2");
        }
    }

    @Test
    void anEntryWithoutRowsGetsAFileInAPartitionThatExists() throws IOException {
        byK(storage, SaveMode.APPEND).writeAll(Row.class, rows(0, 4, "a"));
        try (RecordWriter<Row> out = byK(storage, SaveMode.OVERWRITE_PARTITIONS).records(Row.class)) {
            out.putMetadata("offset", "42");
            List<WrittenFile> written = out.commit();
            assertThat(offsets(written)).containsExactly("42");
            assertThat(written.get(0).partition()).isEqualTo(Map.of("k", "a"));
        }
        assertThat(ids(storage)).isEqualTo(range(0, 4));
    }

    @Test
    void aRowGroupEndsInEveryPartitionHoweverManyThereAre() throws IOException {
        String[] keys = IntStream.range(0, 50).mapToObj(i -> "p" + i).toArray(String[]::new);
        try (RecordWriter<Row> out = byK(storage, SaveMode.APPEND).records(Row.class)) {
            write(out, rows(0, 100, keys));
            out.endRowGroup();
            write(out, rows(100, 250, keys));
            List<WrittenFile> written = out.commit();
            assertThat(written).hasSize(16 + 2 * 34);
            List<Long> groups = written.stream()
                    .flatMap(file -> rowGroupRows(file).stream())
                    .toList();
            assertThat(groups).hasSize(100).containsOnly(2L, 3L);
        }
        assertThat(ids(storage)).isEqualTo(range(0, 250));
    }

    @Test
    void rowsThatWaitForTheirTypesKeepTheirRowGroupsAndAreMeasured() throws IOException {
        Fixtures.putFile(storage, "old.parquet", "required int32 id;", 1);
        try (RowWriter out =
                DatasetWriter.to(storage).mode(SaveMode.APPEND).widen().rows(schema("required int64 id;"))) {
            out.write(row(2L));
            out.write(row(3L));
            out.endRowGroup();
            assertThat(out.estimatedBytes()).isBetween(100L, 1000L);
            out.write(row(1L << 40));
            out.putMetadata("offset", "3");
            List<WrittenFile> written = out.commit();
            assertDescribeTheDataset(written);
            assertThat(offsets(written)).containsExactly(null, "3");
            assertThat(rowGroupRows(written.get(1))).containsExactly(2L, 1L);
        }
    }
}
