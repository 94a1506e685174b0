package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.bytes;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.leftovers;
import static dev.inlay.dataset.Fixtures.putFile;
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

import dev.inlay.SchemaException;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.FileChangedException;
import dev.inlay.io.Storage;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.RecordWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RaceTest {
    private final Storage storage = new MemoryObjectStore();

    @TempDir
    Path folder;

    private RecordWriter<Row> begin(SaveMode mode, long id, String partition) throws IOException {
        RecordWriter<Row> out = byK(storage, mode).records(Row.class);
        out.write(new Row(id, partition));
        return out;
    }

    private void commit(SaveMode mode, long id, String partition) throws IOException {
        begin(mode, id, partition).commit();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void concurrentAppendsAllLandWhileACompactionAndAReaderRun(boolean local) throws Exception {
        Callable<Storage> view = () -> local ? Storage.of(folder) : storage;
        byK(view.call(), SaveMode.APPEND).writeAll(Row.class, rows(0, 3, "a", "b", "c"));
        AtomicInteger next = new AtomicInteger(1);
        AtomicInteger running = new AtomicInteger(3);
        Callable<Void> appender = () -> {
            try {
                for (int batch; (batch = next.getAndIncrement()) < 25; ) {
                    byK(view.call(), SaveMode.APPEND)
                            .writeAll(Row.class, rows(3L * batch, 3L * batch + 3, "a", "b", "c"));
                }
                return null;
            } finally {
                running.decrementAndGet();
            }
        };
        Callable<Void> compactor = () -> {
            while (running.get() > 0) {
                Compaction.of(view.call()).run();
            }
            return null;
        };
        Callable<Void> reader = () -> {
            while (running.get() > 0) {
                try {
                    List<Long> seen = ids(view.call());
                    assertThat(seen)
                            .doesNotHaveDuplicates()
                            .allMatch(id -> seen.containsAll(range(id / 3 * 3, id / 3 * 3 + 3)));
                } catch (UncheckedIOException e) {
                    assertThat(e).hasCauseInstanceOf(FileChangedException.class);
                }
            }
            return null;
        };
        ExecutorService pool = Executors.newFixedThreadPool(5);
        try {
            for (Future<Void> job : pool.invokeAll(List.of(appender, appender, appender, compactor, reader))) {
                job.get();
            }
        } finally {
            pool.shutdown();
        }
        assertThat(ids(view.call())).isEqualTo(range(0, 75));
        assertThat(leftovers(view.call())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"OVERWRITE,true", "OVERWRITE,false", "OVERWRITE_PARTITIONS,true", "OVERWRITE_PARTITIONS,false"})
    void ofTwoOverwritesTheLaterToCommitFailsCleanly(SaveMode mode, boolean hasData) throws IOException {
        if (hasData) {
            commit(SaveMode.APPEND, 0, "a");
        }
        RecordWriter<Row> slow = begin(mode, 1, "a");
        commit(mode, 2, "a");
        assertThatThrownBy(slow::commit).hasMessageContaining("by another writer");
        assertThat(ids(storage)).containsExactly(2L);
        assertThat(leftovers(storage)).isEmpty();
    }

    @Test
    void overwritesOfDifferentPartitionsBothLand() throws IOException {
        byK(storage, SaveMode.APPEND).writeAll(Row.class, rows(0, 2, "a", "b"));
        RecordWriter<Row> slow = begin(SaveMode.OVERWRITE_PARTITIONS, 2, "a");
        commit(SaveMode.OVERWRITE_PARTITIONS, 3, "b");
        slow.commit();
        assertThat(ids(storage)).containsExactly(2L, 3L);
    }

    @Test
    void anAppendThatLandsDuringAnOverwriteSurvivesIt() throws IOException {
        commit(SaveMode.APPEND, 0, "a");
        RecordWriter<Row> slow = begin(SaveMode.OVERWRITE, 1, "a");
        commit(SaveMode.APPEND, 2, "a");
        slow.commit();
        assertThat(ids(storage)).containsExactly(1L, 2L);
    }

    @Test
    void aRewriteOfWhatWasReadKeepsAnAppendThatItNeverSaw() throws IOException {
        commit(SaveMode.APPEND, 0, "a");
        try (Dataset read = Dataset.open(storage)) {
            commit(SaveMode.APPEND, 2, "a");
            DatasetWriter.to(storage)
                    .partitionBy("k")
                    .replacing(read)
                    .writeAll(Row.class, read.scan().records(Row.class).map(row -> new Row(row.id() + 1, row.k())));
        }
        assertThat(ids(storage)).containsExactly(1L, 2L);
    }

    @Test
    void aRewriteOfWhatWasReadGivesWayToAnOverwrite() throws IOException {
        commit(SaveMode.APPEND, 0, "a");
        try (Dataset read = Dataset.open(storage)) {
            commit(SaveMode.OVERWRITE, 2, "a");
            DatasetWriter late = DatasetWriter.to(storage).partitionBy("k").replacing(read);
            assertThatThrownBy(() -> late.writeAll(Row.class, List.of(new Row(1, "a"))))
                    .hasMessageContaining("by another writer");
        }
        assertThat(ids(storage)).containsExactly(2L);
    }

    @Test
    void anAppendFailsIfTheSchemaHasChangedUnderIt() throws IOException {
        RecordWriter<Row> slow = begin(SaveMode.APPEND, 1, "a");
        write(
                byK(storage, SaveMode.APPEND),
                schema("required boolean id; required binary k (STRING);"),
                List.of(row(true, "a")));
        assertThatThrownBy(slow::commit).isInstanceOf(SchemaException.class);
        assertThat(read(storage)).containsExactly(row(true, "a"));
    }

    @Test
    void ofWritersThatNeedAnEmptyFolderOnlyTheFirstLands() throws IOException {
        RecordWriter<Row> failing = begin(SaveMode.ERROR_IF_EXISTS, 1, "a");
        RecordWriter<Row> ignored = begin(SaveMode.IGNORE, 2, "b");
        commit(SaveMode.ERROR_IF_EXISTS, 3, "c");
        assertThatThrownBy(failing::commit).isInstanceOf(FileAlreadyExistsException.class);
        ignored.commit();
        assertThat(ids(storage)).containsExactly(3L);
        assertThat(leftovers(storage)).isEmpty();
    }

    @Test
    void aCompactionThatLosesToAnotherDuplicatesNothing() throws IOException {
        commit(SaveMode.APPEND, 0, "a");
        commit(SaveMode.APPEND, 1, "a");
        Storage overtaken = new HookedStorage(storage, (operation, key, done) -> {
            if (operation.equals("lock") && key.endsWith("commit.lock")) {
                Compaction.of(storage).run();
            }
        });
        assertThatThrownBy(() -> Compaction.of(overtaken).run()).hasMessageContaining("by another writer");
        assertThat(ids(storage)).containsExactly(0L, 1L);
        assertThat(leftovers(storage)).isEmpty();
    }

    @Test
    void aLiveWritersStagedFilesAreLeftAloneAndAMissingOneFailsTheCommit() throws IOException {
        Schema schema = schema("required int64 id;");
        DatasetWriter writer = DatasetWriter.to(folder).mode(SaveMode.APPEND).maxRowsPerFile(1);
        BatchWriter lucky = writer.batches(schema);
        BatchWriter robbed = writer.batches(schema);
        lucky.write(Batch.of(schema, LongVector.of(1, 2)));
        robbed.write(Batch.of(schema, LongVector.of(3, 4)));
        write(writer, schema, List.of(row(0L)));
        lucky.commit();
        Storage local = Storage.of(folder);
        local.delete(keys(local).stream().filter(key -> key.endsWith("/1")).toList());
        assertThatThrownBy(robbed::commit).hasMessageContaining("staged file has been deleted");
        assertThat(ids(local)).containsExactly(0L, 1L, 2L);
        assertThat(leftovers(local)).isEmpty();
    }

    /** Overwrites, and dies on removing the first old file, so that old and new lie side by side. */
    private static void crashMidSwap(Storage target) throws IOException {
        AtomicBoolean dead = new AtomicBoolean();
        HookedStorage dying = new HookedStorage(target, (operation, key, done) -> {
            if (dead.get() || (operation.equals("delete") && key.startsWith("k="))) {
                dead.set(true);
                throw new IOException("injected");
            }
        });
        assertThatThrownBy(() -> byK(dying, SaveMode.OVERWRITE).writeAll(Row.class, rows(2, 4, "a", "b")))
                .hasMessageContaining("the write is committed");
        dying.die();
    }

    @Test
    void aCrashIsRespectedFromAPartitionsFolderAndFromTheFolderAbove() throws IOException {
        Path lake = folder.resolve("lake");
        byK(Storage.of(lake), SaveMode.APPEND).writeAll(Row.class, rows(0, 2, "a", "b"));
        crashMidSwap(Storage.of(lake));
        assertThat(keys(Storage.of(lake.resolve("k=a")))).hasSize(2);
        assertThat(ids(Dataset.open(lake.resolve("k=a")).scan())).containsExactly(2L);
        assertThat(ids(Dataset.open(folder).scan())).containsExactly(2L, 3L);
        assertThat(ids(Dataset.open(lake + "/*/*.parquet").scan())).containsExactly(2L, 3L);
    }

    @Test
    void recoveryNeedsNoSuccessMarkerAndSparesANewFileOfAnOldName() throws IOException {
        putId(storage, "k=a/data_0.parquet", 0);
        putId(storage, "k=b/data_0.parquet", 1);
        crashMidSwap(storage);
        storage.delete(List.of("_SUCCESS"));
        putFile(storage, "k=b/data_0.parquet", "required int64 id; optional int32 more;", 7, 7);
        assertThat(ids(storage)).containsExactly(2L, 3L, 7L);
        commit(SaveMode.APPEND, 8, "a");
        assertThat(ids(storage)).containsExactly(2L, 3L, 7L, 8L);
        assertThat(leftovers(storage)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "inlay-swap 1,inlay-swap 2,newer Inlay",
        "end,'',damaged",
        "remove ,remove x,damaged",
        "add ,add ../,damaged"
    })
    void aRecordThatIsNotUnderstoodStopsReadersAndWriters(String from, String to, String message) throws IOException {
        commit(SaveMode.APPEND, 0, "a");
        crashMidSwap(storage);
        String key = keys(storage).stream()
                .filter(name -> name.endsWith(".swap"))
                .findAny()
                .orElseThrow();
        putText(storage, key, new String(bytes(storage, key), StandardCharsets.UTF_8).replace(from, to));
        assertThatThrownBy(() -> Dataset.open(storage)).hasMessageContaining(message);
        assertThatThrownBy(() -> commit(SaveMode.OVERWRITE, 9, "a")).hasMessageContaining(message);
    }

    @Test
    void aCompactionOfAPartitionGivesWayToOneOfTheWholeDataset() throws IOException {
        Storage whole = Storage.of(folder);
        byK(whole, SaveMode.APPEND).maxRowsPerFile(1).writeAll(Row.class, rows(0, 2, "a"));
        AtomicBoolean tried = new AtomicBoolean();
        Compaction.of(new HookedStorage(whole, (operation, key, done) -> {
                    if (operation.equals("move") && !tried.getAndSet(true)) {
                        assertThatThrownBy(() ->
                                        Compaction.of(folder.resolve("k=a")).run())
                                .hasMessageContaining("by another writer");
                    }
                }))
                .run();
        assertThat(tried).isTrue();
        assertThat(ids(whole)).containsExactly(0L, 1L);
    }

    @Test
    void valuesThatTheFileSystemTakesForOneAreRefused() throws IOException {
        Storage memory = Storage.inMemory();
        Storage ignoringCase = new HookedStorage(memory, (operation, key, done) -> {
            if (operation.equals("move") && done && key.startsWith("k=A/")) {
                memory.move(key, key.toLowerCase(Locale.ROOT));
            } else if (operation.equals("delete") && key.startsWith("k=A/")) {
                memory.delete(List.of(key.toLowerCase(Locale.ROOT)));
            }
        });
        byK(ignoringCase, SaveMode.APPEND).writeAll(Row.class, rows(0, 1, "a"));
        assertThatThrownBy(() -> byK(ignoringCase, SaveMode.APPEND).writeAll(Row.class, rows(1, 2, "A")))
                .hasMessageContaining("two partition values for one");
        byK(memory, SaveMode.APPEND).writeAll(Row.class, rows(2, 3, "A"));
        assertThat(read(memory)).containsExactly(row(2L, "A"), row(0L, "a"));
    }
}
