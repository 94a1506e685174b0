package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.dataset.Compaction;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WriteTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every call that a write makes to storage goes wrong in turn. It throws and the old data stays, or it succeeds. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WriteFaultTest {
    private static final int OLD_ROWS = 4;
    private static final long BUDGET = 256 << 20;

    enum Use {
        BATCHES,
        ROWS,
        RECORDS
    }

    enum Change {
        APPEND,
        OVERWRITE,
        /** In a budget so small that rows are spilled. */
        SORTED_OVERWRITE,
        COMPACTION
    }

    @TempDir
    Path folder;

    private int homes;

    @AfterEach
    void nothingIsLeft() throws Exception {
        Leftovers.assertNoThread();
        Leftovers.assertNoHandle(folder);
    }

    /** A writer belongs to one thread, so no other may close it. */
    static Stream<Fault> faults() {
        return Stream.of(Fault.values()).filter(fault -> fault != Fault.CLOSE);
    }

    static Stream<Arguments> files() {
        return faults().flatMap(fault -> Stream.of(Use.values()).map(use -> Arguments.of(use, use != Use.ROWS, fault)));
    }

    /** Faults strike the system calls, and every write is short. */
    @ParameterizedTest
    @MethodSource("files")
    void aFaultLeavesTheOldFileAndNoOther(Use use, boolean overwrite, Fault fault) throws Exception {
        int calls = Trial.atEveryCall(fault, BUDGET, trial -> {
            Path home = newHome();
            Path path = overwrite ? Files.writeString(home.resolve("file"), "old") : home.resolve("made/file");
            ParquetWriter writer = ParquetWriter.to(
                    FaultyFileSystem.view(path, trial), options(trial).withRowGroupRows(2000));

            trial.run(() -> write(overwrite ? writer.overwrite() : writer, use, 0, 4500));

            trial.checkChannelErrorNames(path);
            if (trial.committed()) {
                assertHolds(path, 4500);
            } else if (overwrite) {
                assertThat(path).hasContent("old");
            } else {
                assertThat(path).doesNotExist();
            }
            assertThat(Leftovers.files(home)).isSubsetOf(List.of(path));
        });

        assertThat(calls).isGreaterThan(8);
    }

    @ParameterizedTest
    @EnumSource(names = {"ERROR", "INTERRUPT"})
    void aFaultOnAnotherThreadReachesTheCaller(Fault fault) throws Exception {
        // Row groups of over 1 MiB are written in the background.
        Batch batch = Batch.of(
                Schema.of(Row.SCHEMA.field(0)),
                LongVector.of(new Random(1).longs(140_000).toArray()));
        int calls = Trial.atEveryCall(fault, BUDGET, trial -> {
            Path home = newHome();
            OutputFile file = trial.watch(OutputFile.class, OutputFile.create(home.resolve("file"), false));
            WriteOptions options = options(trial).withRowGroupRows(140_000).withPageRows(70_000);

            Throwable thrown = trial.run(() -> {
                try (BatchWriter out = ParquetWriter.to(file, options).batches(batch.schema())) {
                    out.write(batch);
                    out.write(batch);
                    out.commit();
                }
            });

            assertThat(thrown != null || !trial.injected()).as("it surfaced").isTrue();
            assertThat(Leftovers.files(home)).hasSize(thrown == null ? 1 : 0);
        });

        assertThat(calls).isGreaterThan(8);
    }

    static Stream<Arguments> allChanges() {
        return faults().flatMap(fault -> Stream.of(Change.values()).map(change -> Arguments.of(change, fault)));
    }

    @ParameterizedTest
    @CsvSource("APPEND, FULL_DISK")
    void aFaultLeavesTheOldDatasetAndNothingElse(Change change, Fault fault) throws Exception {
        Path template = newHome();
        Row.write(DatasetWriter.to(template).partitionBy("part"), 0, 1);
        Row.write(DatasetWriter.to(template).partitionBy("part").mode(SaveMode.APPEND), 1, OLD_ROWS);
        boolean sorts = change == Change.SORTED_OVERWRITE;
        int end = sorts ? 30_000 : OLD_ROWS + 2;

        int calls = Trial.atEveryCall(fault, sorts ? 2 << 20 : BUDGET, trial -> {
            Path home = copy(template);
            Path spills = newHome();
            List<Path> before = Leftovers.files(home);
            Storage storage = trial.watch(Storage.class, Storage.of(home));
            DatasetWriter writer = DatasetWriter.to(storage, options(trial))
                    .partitionBy("part")
                    .spillTo(spills)
                    .mode(change == Change.APPEND ? SaveMode.APPEND : SaveMode.OVERWRITE);

            trial.run(() -> {
                if (change == Change.COMPACTION) {
                    Compaction.of(storage, options(trial)).run();
                } else {
                    write(sorts ? writer.sortBy("noise") : writer, sorts ? Use.BATCHES : Use.RECORDS, OLD_ROWS, end);
                }
            });

            boolean committed = trial.committed();
            try (Dataset dataset = Dataset.open(home)) {
                boolean changed = committed && change != Change.COMPACTION;
                Row.verify(dataset.scan(), changed && change != Change.APPEND ? OLD_ROWS : 0, changed ? end : OLD_ROWS);
            }
            if (!committed) {
                assertThat(Leftovers.files(home)).isEqualTo(before);
            }
            assertThat(spills).isEmptyDirectory();
            Leftovers.assertNoHandle(folder);
        });

        assertThat(calls).isGreaterThan(40);
    }

    @Slow
    @ParameterizedTest
    @MethodSource("allChanges")
    void soItDoesInEveryCombination(Change change, Fault fault) throws Exception {
        aFaultLeavesTheOldDatasetAndNothingElse(change, fault);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExceptionInTheUsersRowsComesBackAndLeavesTheOldData(boolean dataset) throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(2 << 20);
        WriteOptions options = WriteOptions.defaults().withMemoryBudget(budget).withRowGroupRows(5000);
        Path home = newHome();
        Path spills = newHome();
        WriteTarget target = dataset
                ? DatasetWriter.to(home, options)
                        .partitionBy("part")
                        .sortBy("noise")
                        .spillTo(spills)
                        .mode(SaveMode.OVERWRITE)
                : ParquetWriter.to(home.resolve("file"), options).overwrite();
        Row.write(target, 0, OLD_ROWS);
        List<Path> before = Leftovers.files(home);

        for (long good : new long[] {0, 1, 4096, 5001, 40_000}) {
            RuntimeException failure = new ArithmeticException("the user's");
            Stream<Row> rows = Stream.concat(Row.range(0, good), Stream.generate(() -> {
                throw failure;
            }));

            assertThatThrownBy(() -> target.writeAll(Row.class, rows))
                    .isSameAs(failure)
                    .hasNoSuppressedExceptions();
            assertThat(budget.used()).isZero();
            assertThat(Leftovers.files(folder)).isEqualTo(before);
        }
        try (Dataset old = Dataset.open(home)) {
            Row.verify(old.scan(), 0, OLD_ROWS);
        }
    }

    @Test
    void aSpillThatFailsNamesTheWayOutAndLeavesNothing() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(2 << 20);
        DatasetWriter writer = DatasetWriter.to(folder, WriteOptions.defaults().withMemoryBudget(budget))
                .sortBy("noise")
                .spillTo(folder.resolve("missing"));

        assertThatThrownBy(() -> Row.write(writer, 0, 40_000))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("spillTo");
        assertThat(budget.used()).isZero();
        assertThat(Leftovers.files(folder)).isEmpty();
    }

    private static WriteOptions options(Trial trial) {
        return WriteOptions.defaults().withThreads(3).withMemoryBudget(trial.budget);
    }

    private static void write(WriteTarget target, Use use, long from, long to) throws IOException {
        switch (use) {
            case BATCHES -> Row.write(target, from, to);
            case RECORDS -> target.writeAll(Row.class, Row.range(from, to));
            case ROWS -> {
                try (RowWriter out = target.rows(Row.SCHEMA)) {
                    for (Row row : Row.range(from, to).toList()) {
                        out.write(List.of(row.id(), row.noise(), row.place(), row.part()));
                    }
                    out.commit();
                }
            }
        }
    }

    private static void assertHolds(Path path, int rows) throws IOException {
        try (ParquetReader file = ParquetReader.open(path)) {
            Row.verify(file.scan(), 0, rows);
        }
    }

    private Path newHome() throws IOException {
        return Files.createDirectory(folder.resolve("home" + homes++));
    }

    private Path copy(Path template) throws IOException {
        Path home = newHome();
        for (Path file : Leftovers.files(template)) {
            Path target = home.resolve(template.relativize(file));
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
        }
        return home;
    }
}
