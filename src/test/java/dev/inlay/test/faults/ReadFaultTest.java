package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.FileSet;
import dev.inlay.io.FileChangedException;
import dev.inlay.io.InputFile;
import dev.inlay.io.Storage;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.RowCursor;
import dev.inlay.reader.Scan;
import dev.inlay.vector.Batch;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every call that a read makes to storage goes wrong in turn. It then throws that fault, or gives all its rows. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReadFaultTest {
    /** Each row group is worth a thread. */
    private static final int ROWS = 18_000;

    private static final String FILTER = "id >= 100 AND place <> 'place 7'";
    private static final long[] MATCHES = LongStream.range(100, ROWS)
            .filter(id -> !Row.of(id).place().equals("place 7"))
            .toArray();

    enum Source {
        FILE,
        /** Faults strike the system calls, and every read is short. */
        CHANNEL,
        SLOW_FILE,
        DATASET,
        SLOW_DATASET_WITH_SCHEMA
    }

    enum Use {
        BATCHES,
        ROWS,
        RECORDS,
        PARALLEL_RECORDS,
        COUNT,
        EXPLAIN,
        SPLITS,
        /** It is the file that another thread closes, and not the scan. */
        BATCHES_OF_CLOSED_FILE
    }

    @TempDir
    static Path folder;

    @BeforeAll
    static void write() throws IOException {
        WriteOptions options =
                WriteOptions.defaults().withRowGroupRows(ROWS / 2).withPageRows(ROWS / 4);
        Row.write(ParquetWriter.to(folder.resolve("file"), options), 0, ROWS);
        Row.write(DatasetWriter.to(folder.resolve("dataset")).partitionBy("part"), 0, ROWS);
    }

    @AfterEach
    void nothingIsLeft() throws Exception {
        Leftovers.assertNoThread();
        Leftovers.assertNoHandle(folder);
    }

    static Stream<Arguments> allCases() {
        return Stream.of(Source.values())
                .flatMap(source -> Stream.of(Use.values())
                        .flatMap(use -> Stream.of(Fault.values())
                                .filter(fault -> fault != Fault.FULL_DISK)
                                .filter(fault -> use != Use.BATCHES_OF_CLOSED_FILE || fault == Fault.CLOSE)
                                .map(fault -> Arguments.of(source, use, fault))));
    }

    /** Each source with each use, and each fault with each of either. */
    static Stream<Arguments> someCases() {
        return allCases().filter(each -> {
            Object[] c = each.get();
            return c[0] == Source.FILE
                    ? c[1] == Use.BATCHES || c[2] == Fault.IO_ERROR || c[2] == Fault.CLOSE
                    : c[1] == Use.BATCHES && (c[2] == Fault.IO_ERROR || c[2] == Fault.INTERRUPT);
        });
    }

    @ParameterizedTest
    @MethodSource("someCases")
    void aFaultSurfacesOnceAndLeavesNothing(Source source, Use use, Fault fault) throws Exception {
        int calls = Trial.atEveryCall(fault, 64 << 20, trial -> {
            Throwable thrown = trial.run(() -> read(source, use, trial));

            // Bytes that were fetched ahead may prove not to be needed.
            if (trial.injected() && trial.requestCost == 0) {
                assertThat(thrown).isNotNull();
            }
            if (source == Source.CHANNEL) {
                trial.checkChannelErrorNames(folder.resolve("file"));
            }
        });

        assertThat(calls).isGreaterThan(2);
    }

    @Slow
    @ParameterizedTest
    @MethodSource("allCases")
    void soItDoesInEveryCombination(Source source, Use use, Fault fault) throws Exception {
        aFaultSurfacesOnceAndLeavesNothing(source, use, fault);
    }

    private static void read(Source source, Use use, Trial trial) throws IOException {
        ReadOptions options = ReadOptions.defaults().withThreads(3).withMemoryBudget(trial.budget);
        trial.requestCost = source == Source.SLOW_FILE || source == Source.SLOW_DATASET_WITH_SCHEMA ? 4096 : 0;
        if (source == Source.DATASET || source == Source.SLOW_DATASET_WITH_SCHEMA) {
            FileSet files = FileSet.of(trial.watch(Storage.class, Storage.of(folder.resolve("dataset"))));
            try (Dataset dataset = trial.expose(
                    source == Source.DATASET
                            ? Dataset.open(files, options)
                            : Dataset.open(files, options, Row.SCHEMA))) {
                use(dataset.scan().where(FILTER), use, trial);
            }
            return;
        }
        Path path = folder.resolve("file");
        InputFile input = source == Source.CHANNEL
                ? InputFile.open(FaultyFileSystem.view(path, trial))
                : trial.watch(InputFile.class, InputFile.open(path));
        try (ParquetReader file = trial.expose(ParquetReader.open(input, options))) {
            use(file.scan().where(FILTER), use, trial);
        }
    }

    private static void use(Scan scan, Use use, Trial trial) throws IOException {
        switch (use) {
            case COUNT -> assertThat(scan.count()).isEqualTo(MATCHES.length);
            case EXPLAIN -> assertThat(scan.explain().toRead().rows()).isEqualTo(ROWS);
            case SPLITS -> assertThat(scan.limit(ROWS - 1).splits()).hasSizeBetween(2, 3);
            default ->
                assertThat(sumOfIds(scan, use, trial))
                        .isEqualTo(Arrays.stream(MATCHES).sum());
        }
    }

    private static long sumOfIds(Scan scan, Use use, Trial trial) throws IOException {
        long[] sum = {0};
        if (use == Use.RECORDS || use == Use.PARALLEL_RECORDS) {
            try (Stream<Row> records = trial.expose(scan.records(Row.class))) {
                return (use == Use.RECORDS ? records : records.parallel())
                        .mapToLong(Row::id)
                        .sum();
            }
        } else if (use == Use.ROWS) {
            try (RowCursor cursor = trial.expose(scan.rows())) {
                drain(cursor::next, () -> sum[0] += cursor.getLong(0));
            }
        } else {
            try (BatchReader batches = use == Use.BATCHES ? trial.expose(scan.batches()) : scan.batches()) {
                Batch[] batch = {null};
                drain(
                        () -> (batch[0] = batches.next()) != null,
                        () -> sum[0] +=
                                Arrays.stream(batch[0].longs(0).toArray()).sum());
            }
        }
        return sum[0];
    }

    /** After a failure, a step must neither repeat it nor pass for the end. */
    private static void drain(BooleanSupplier step, Runnable use) {
        try {
            while (step.getAsBoolean()) {
                use.run();
            }
        } catch (RuntimeException | LinkageError failure) {
            assertThatThrownBy(step::getAsBoolean).isInstanceOf(IllegalStateException.class);
            throw failure;
        }
    }

    @Test
    void oneThreadOpensTheFilesOfADatasetOneAtATime() throws IOException {
        Trial trial = Trial.withoutFault();
        Storage storage = trial.watch(Storage.class, Storage.of(folder.resolve("dataset")));
        try (Dataset dataset = Dataset.open(storage, ReadOptions.defaults().withThreads(1))) {
            Row.verify(dataset.scan(), 0, ROWS);
        }

        assertThat(trial.mostOpen()).isOne();
    }

    record Picky(long id) {
        Picky {
            if (id == ROWS / 2) {
                throw new ArithmeticException("the user's");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExceptionInTheUsersCodeComesBackAndLeavesNothing(boolean parallel) throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(64 << 20);
        ReadOptions options = ReadOptions.defaults().withMemoryBudget(budget).withBatchRows(1000);
        try (Dataset dataset = Dataset.open(folder.resolve("dataset"), options)) {
            long footers = budget.used();
            for (long id = 0; id < ROWS; id += 997) {
                long refused = id;
                try (Stream<Row> records = dataset.scan().records(Row.class)) {
                    assertThatThrownBy(() -> (parallel ? records.parallel() : records).forEach(row -> {
                                if (row.id() == refused) {
                                    throw new ArithmeticException("the user's");
                                }
                            }))
                            .isInstanceOf(ArithmeticException.class)
                            .hasNoSuppressedExceptions();
                }
                assertThat(budget.used()).isEqualTo(footers);
            }
            try (Stream<Picky> records = dataset.scan().records(Picky.class)) {
                assertThatThrownBy((parallel ? records.parallel() : records)::toList)
                        .hasStackTraceContaining("the user's");
            }
            assertThat(budget.used()).isEqualTo(footers);
        }
    }

    @Test
    void aFileThatIsCutShortWhileItIsOpenFailsTheScan() throws IOException {
        Path path = Files.copy(folder.resolve("file"), folder.resolve("cut"));
        try (ParquetReader file = ParquetReader.open(path);
                FileChannel cutter = FileChannel.open(path, StandardOpenOption.WRITE)) {
            cutter.truncate(cutter.size() / 2);

            assertThatThrownBy(() -> Row.verify(file.scan(), 0, ROWS))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasCauseInstanceOf(FileChangedException.class);
        }
    }
}
