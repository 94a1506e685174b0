package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.files;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.leftovers;
import static dev.inlay.dataset.Fixtures.putId;
import static dev.inlay.dataset.Fixtures.putText;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.read;
import static dev.inlay.dataset.Fixtures.row;
import static dev.inlay.dataset.Fixtures.rows;
import static dev.inlay.dataset.Fixtures.schema;
import static dev.inlay.dataset.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.Storage;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.RecordWriter;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SaveModeTest {
    @TempDir
    Path folder;

    private Storage storage;
    private List<String> before;

    @BeforeEach
    void writeOldData() throws IOException {
        storage = Storage.of(folder);
        byK(storage, SaveMode.ERROR_IF_EXISTS).writeAll(Row.class, rows(0, 4, "a", "b"));
        before = keys(storage);
    }

    private void assertUntouched() throws IOException {
        assertThat(keys(storage)).isEqualTo(before);
        assertThat(folder.resolve("_inlay")).doesNotExist();
    }

    @Test
    void aWriteLeavesOnlyItsFilesAndTheSuccessMarker() throws IOException {
        assertThat(before).hasSize(3).startsWith("_SUCCESS");
        assertThat(before.get(1)).matches("k=a/part-[0-9a-f]{28}-000000\\.parquet");
        assertUntouched();
    }

    @Test
    void existingDataIsAnErrorByDefault() throws IOException {
        assertThatThrownBy(() -> DatasetWriter.to(folder).records(Row.class))
                .isInstanceOf(FileAlreadyExistsException.class)
                .hasMessageContaining("APPEND");
        assertUntouched();
    }

    @Test
    void ignoreWritesNothing() throws IOException {
        byK(storage, SaveMode.IGNORE).writeAll(Row.class, rows(4, 8, "c"));
        assertUntouched();
    }

    @Test
    void appendMayWidenAndAddColumnsAndIsReadInOrder() throws IOException {
        Schema wider = schema("required int64 id; optional binary k (STRING); optional int32 extra;");
        write(byK(storage, SaveMode.APPEND), wider, List.of(row(4L, "a", 7)));
        assertThat(read(Dataset.open(folder).scan().where("k = 'a'")))
                .containsExactly(row(0L, null, "a"), row(2L, null, "a"), row(4L, 7, "a"));
    }

    @ParameterizedTest
    @CsvSource({
        "required binary id (STRING); optional binary k (STRING);,k,no type holds both",
        "required int64 id; optional int32 k;,k,no type holds both",
        "required int64 ID; required int64 id; optional binary k (STRING);,k,differ only in case",
        "required int64 other; optional binary k (STRING);,k,none of them",
        "required int64 id; optional binary k (STRING);,id,is partitioned by [k]"
    })
    void appendRefusesWhatCouldNotBeReadWithTheRest(String fields, String key, String message) throws IOException {
        assertThatThrownBy(() -> byK(storage, SaveMode.APPEND).partitionBy(key).batches(schema(fields)))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining(message);
        assertUntouched();
    }

    @Test
    void partitionOverwriteNeedsTheSamePartitionColumns() throws IOException {
        DatasetWriter writer = DatasetWriter.to(folder).mode(SaveMode.OVERWRITE_PARTITIONS);
        assertThatThrownBy(() -> writer.records(Row.class)).hasMessageContaining("needs partition columns");
        assertThatThrownBy(() -> writer.partitionBy("id").records(Row.class))
                .hasMessageContaining("partitioned by [k]");
        assertUntouched();
    }

    @Test
    void partitionOverwriteReplacesEverySpellingOfItsValuesAndNoOther() throws IOException {
        putId(storage, "k=x y/f", 10);
        putId(storage, "k=x%20y/f", 11);
        putId(storage, "k=x yz/f", 12);
        byK(storage, SaveMode.OVERWRITE_PARTITIONS).writeAll(Row.class, rows(20, 22, "x y", "b"));
        assertThat(ids(storage)).containsExactly(0L, 2L, 12L, 20L, 21L);
        assertThat(folder.resolve("k=x%20y")).doesNotExist();
    }

    @Test
    void anIntegerNeverReplacesAPartitionOfTextThatLooksLikeIt() throws IOException {
        Storage codes = Storage.inMemory();
        putId(codes, "k=007/f", 1);
        assertThatThrownBy(() -> write(
                        byK(codes, SaveMode.OVERWRITE_PARTITIONS),
                        schema("required int64 id; required int32 k;"),
                        List.of(row(2L, 7))))
                .hasMessageContaining("'007'");
        assertThat(keys(codes)).containsExactly("k=007/f");
    }

    @Test
    void overwriteLeavesNoStalePartButKeepsHiddenFiles() throws IOException {
        putText(storage, "_README", "mine");
        DatasetWriter.to(folder).mode(SaveMode.OVERWRITE).writeAll(Row.class, rows(4, 6, "c"));
        assertThat(ids(storage)).containsExactly(4L, 5L);
        assertThat(leftovers(storage)).containsExactly("_README");
        assertThat(folder.resolve("k=a")).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource(names = {"OVERWRITE", "OVERWRITE_PARTITIONS"})
    void overwriteRefusesAFileWithoutTheMagic(SaveMode mode) throws IOException {
        putText(storage, "k=a/thesis.parquet", "PAR1 begins every Parquet file");
        before = keys(storage);
        assertThatThrownBy(() -> byK(storage, mode).writeAll(Row.class, rows(4, 6, "a", "b")))
                .hasMessageContainingAll("thesis.parquet", "not a Parquet file");
        assertUntouched();
    }

    @Test
    void overwriteRefusesAFolderThatHoldsAnotherDataset() throws IOException {
        putId(storage, "customers/f.parquet", 1);
        before = keys(storage);
        assertThatThrownBy(() -> byK(storage, SaveMode.OVERWRITE).records(Row.class))
                .hasMessageContaining("customers");
        assertUntouched();
    }

    @Test
    void aFolderCanBeOverwrittenWithRowsReadFromItself(@TempDir Path elsewhere) throws IOException {
        Path link = Files.createSymbolicLink(elsewhere.resolve("link"), folder);
        try (Dataset dataset = Dataset.open(link);
                Stream<Row> kept = dataset.scan().where("id > 0").records(Row.class)) {
            byK(storage, SaveMode.OVERWRITE).writeAll(Row.class, kept);
        }
        assertThat(ids(storage)).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aDatasetAndOneOfItsPartitionsCanOverwriteEachOther() throws IOException {
        record Id(long id) {}
        Path partition = folder.resolve("k=a");
        try (Dataset whole = Dataset.open(folder)) {
            DatasetWriter.to(partition)
                    .mode(SaveMode.OVERWRITE)
                    .writeAll(Id.class, whole.scan().records(Id.class));
        }
        assertThat(ids(storage)).containsExactly(0L, 1L, 1L, 2L, 3L, 3L);

        try (Dataset part = Dataset.open(partition)) {
            byK(storage, SaveMode.OVERWRITE)
                    .writeAll(Row.class, part.scan().records(Id.class).map(row -> new Row(row.id(), "c")));
        }
        assertThat(ids(storage)).containsExactly(0L, 1L, 2L, 3L);
    }

    @Test
    void closingWithoutCommitDiscardsAndThrows() throws IOException {
        RecordWriter<Row> out = DatasetWriter.to(folder)
                .mode(SaveMode.OVERWRITE)
                .maxRowsPerFile(3000)
                .records(Row.class);
        for (Row row : rows(0, 5000, "a")) {
            out.write(row);
        }
        assertThat(keys(storage)).hasSizeGreaterThan(before.size() + 1);
        assertThat(ids(storage)).isEqualTo(range(0, 4));
        assertThatThrownBy(out::close).hasMessageContaining("without commit()");
        assertUntouched();
    }

    @Test
    void aRefusedBatchLeavesTheWriterUsable() throws IOException {
        Schema schema = schema("required int64 id; required binary k (STRING);");
        try (BatchWriter out = byK(storage, SaveMode.OVERWRITE).batches(schema)) {
            for (String bad : Arrays.asList(null, "__HIVE_DEFAULT_PARTITION__")) {
                assertThatThrownBy(() ->
                                out.write(Batch.of(schema, LongVector.of(1, 2), BinaryVector.ofStrings("x", bad))))
                        .isInstanceOf(InvalidValueException.class);
            }
            out.write(Batch.of(schema, LongVector.of(3), BinaryVector.ofStrings("y")));
            out.commit();
        }
        assertThat(read(storage)).containsExactly(row(3L, "y"));
        assertThat(files(storage)).hasSize(1);
    }

    @Test
    void noRowsReplaceNoPartitionButEmptyTheDatasetAndKeepItsSchema() throws IOException {
        byK(storage, SaveMode.OVERWRITE_PARTITIONS).writeAll(Row.class, List.of());
        assertUntouched();
        Schema schema = Dataset.open(folder).schema();
        byK(storage, SaveMode.OVERWRITE).writeAll(Row.class, List.of());
        assertThat(Dataset.open(folder).schema()).isEqualTo(schema);
        assertThat(Dataset.open(folder).scan().count()).isZero();
    }

    @Test
    void aZipFileHoldsADatasetToo(@TempDir Path elsewhere) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(elsewhere.resolve("lake.zip"), Map.of("create", "true"))) {
            DatasetWriter writer = DatasetWriter.to(zip.getPath("/lake")).partitionBy("k");
            writer.writeAll(Row.class, rows(0, 4, "a", "b"));
            writer.mode(SaveMode.OVERWRITE_PARTITIONS).writeAll(Row.class, rows(4, 6, "b"));
            assertThat(ids(Dataset.open(zip.getPath("/lake")).scan())).containsExactly(0L, 2L, 4L, 5L);
        }
    }

    @Test
    void anOverwriteLeavesNoSummaryOfTheOldFiles() throws IOException {
        Storage lake = Storage.inMemory();
        putId(lake, "old.parquet", 1);
        putId(lake, "_common_metadata", 1);
        putText(lake, "_metadata", "someone's notes");
        byK(lake, SaveMode.OVERWRITE).writeAll(Row.class, rows(5, 6, "a"));
        assertThat(leftovers(lake)).containsExactly("_metadata");
        putId(lake, "_metadata", 1);
        byK(lake, SaveMode.OVERWRITE).writeAll(Row.class, rows(6, 7, "a"));
        assertThat(leftovers(lake)).isEmpty();
    }

    @Test
    void theOutputOfASparkStreamIsReadButNeverChanged() throws IOException {
        Storage lake = Storage.inMemory();
        putId(lake, "k=a/0.parquet", 0);
        putId(lake, "k=a/1.parquet", 1);
        putText(lake, "_spark_metadata/0", "v1");
        List<String> before = keys(lake);
        for (SaveMode mode : List.of(SaveMode.APPEND, SaveMode.OVERWRITE, SaveMode.OVERWRITE_PARTITIONS)) {
            assertThatThrownBy(() -> byK(lake, mode).writeAll(Row.class, rows(5, 6, "a")))
                    .hasMessageContaining("Spark stream");
        }
        assertThatThrownBy(() -> Compaction.of(lake).run()).hasMessageContaining("Spark stream");
        assertThat(keys(lake)).isEqualTo(before);
        assertThat(ids(lake)).isEqualTo(range(0, 2));
    }

    @Test
    void anAbortedFirstWriteLeavesNoFolderThatItMade(@TempDir Path parent) throws IOException {
        for (Path lake : List.of(parent.resolve("new/lake"), parent)) {
            try (RecordWriter<Row> out = DatasetWriter.to(lake).records(Row.class)) {
                out.write(new Row(1, "a"));
                out.abort();
            }
            assertThat(parent).isEmptyDirectory();
        }
    }
}
