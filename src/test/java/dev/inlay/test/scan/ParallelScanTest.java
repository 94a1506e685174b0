package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.io.InputFile;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Values;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans of one row group that is large enough to be divided, and whose columns' pages end at different rows. */
class ParallelScanTest {
    private static final int ROWS = 120_000;
    private static final List<Map<String, Object>> EXPECTED = Tables.visits(0, ROWS);
    private static final byte[] VISITS = Tables.write(
            Tables.VISITS, ROWS, EXPECTED::get, WriteOptions.defaults().withPageBytes(50_000));

    private final MemoryBudget budget = MemoryBudget.ofBytes(256 << 20);
    private final ReadOptions options =
            ReadOptions.defaults().withMemoryBudget(budget).withThreads(4);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void anyNumberOfThreadsGivesTheRowsInOrderAndReadsEachPageOnce(int threads) throws IOException {
        CountingFile input = new CountingFile(VISITS);
        Scan scan = ParquetReader.open(input, options.withThreads(threads)).scan();
        input.reset();
        assertThat(Tables.rows(scan)).isEqualTo(EXPECTED);
        // Only a look at a page's header, which checks the offset index, may repeat bytes.
        assertThat(input.longestRepeat()).isLessThanOrEqualTo(128);
        assertThat(Tables.rows(
                        scan.where("score < 0.02 OR city IS NULL").offset(700).limit(9000)))
                .isEqualTo(EXPECTED.stream()
                        .filter(row ->
                                row.get("city") == null || (row.get("score") instanceof Double score && score < 0.02))
                        .skip(700)
                        .limit(9000)
                        .toList());
        assertThat(budget.used()).isZero();
    }

    @Test
    void oneLargeColumnCallsForHelpAndASmallReadDoesNot() throws IOException {
        AtomicInteger calls = new AtomicInteger();
        Scan scan = scan(options.withExecutor(Executors.newCachedThreadPool(task -> {
            calls.incrementAndGet();
            return null;
        })));
        assertThat(Tables.rows(scan.select("id").limit(5))).hasSize(5);
        assertThat(calls).hasValue(0);
        assertThat(ScanIoTest.drain(scan.select("token")).rows()).isEqualTo(ROWS);
        assertThat(calls).hasPositiveValue();
    }

    @Test
    void manyThreadsScanOneFileFromThePoolThatTheScansUse() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(8);
        try {
            Scan scan = scan(options.withExecutor(pool)).select("id", "token");
            Callable<Long> sum = () -> {
                long total = 0;
                for (Batch batch : scan.batches()) {
                    total += Arrays.stream(batch.longs("id").toArray()).sum();
                }
                return total;
            };
            for (Future<Long> result : pool.invokeAll(Collections.nCopies(32, sum))) {
                assertThat(result.get()).isEqualTo((long) ROWS * (ROWS - 1));
            }
        } finally {
            pool.shutdown();
        }
        assertThat(budget.used()).isZero();
    }

    @Test
    void aBatchThrowsOnceTheNextIsTakenAndACopyStays() throws IOException {
        try (BatchReader batches = scan(options).batches()) {
            Batch first = batches.next();
            Batch kept = first.copy();
            batches.forEach(batch -> {});
            assertThatThrownBy(() -> first.longs("id"))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("copy()");
            for (int i = 0; i < kept.rowCount(); i++) {
                assertThat(Values.row(kept, i)).isEqualTo(EXPECTED.get(i));
            }
        }
    }

    @Test
    void aFailedReadSurfacesOnceAndNeverPassesForTheEnd() throws IOException {
        CountingFile input = new CountingFile(VISITS);
        Scan scan = ParquetReader.open(input, options).scan().where("score > 0.1");
        input.reset();
        ScanIoTest.drain(scan);
        for (int read = input.reads() - 1; read >= 0; read -= 5) {
            input.reset();
            input.failRead(read);
            BatchReader batches = scan.batches();
            assertThatThrownBy(() -> batches.forEach(batch -> {}))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessage("injected");
            assertThatThrownBy(batches::next).isInstanceOf(IllegalStateException.class);
            assertThat(budget.used()).isZero();
        }
    }

    @Test
    void closingMidScanReturnsTheMemoryAndLeavesTheFileOpen() throws IOException {
        Scan scan = scan(options);
        try (BatchReader batches = scan.batches()) {
            assertThat(batches.next()).isNotNull();
            assertThat(budget.used()).isPositive();
        }
        assertThat(budget.used()).isZero();
        assertThat(scan.where("score > 2").count()).isZero();
    }

    @Test
    void aScanOfAClosedFileFails() throws IOException {
        ParquetReader file = ParquetReader.open(InputFile.of(VISITS), options);
        BatchReader batches = file.scan().batches();
        file.close();
        assertThatThrownBy(batches::next).hasMessageContaining("closed");
    }

    @Test
    void aTightBudgetSlowsAScanAndOneTooSmallNamesTheOption() throws IOException {
        assertThat(Tables.rows(scan(options.withMemoryBudget(MemoryBudget.ofBytes(2 << 20)))))
                .isEqualTo(EXPECTED);
        assertThatThrownBy(() -> Tables.rows(scan(options.withMemoryBudget(MemoryBudget.ofBytes(40_000)))))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("withMemoryBudget");
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aScanFinishesOnAnExecutorThatThrowsAnything() throws IOException {
        Scan stopped = scan(options.withExecutor(task -> {
            throw new IllegalStateException("The container is stopping");
        }));
        Scan exhausted = scan(options.withExecutor(task -> {
            throw new OutOfMemoryError("unable to create native thread");
        }));
        assertThat(ScanIoTest.drain(stopped).rows()).isEqualTo(ROWS);
        assertThat(ScanIoTest.drain(exhausted).rows()).isEqualTo(ROWS);
    }

    @Test
    void anInterruptFailsAScanThatNeverWaits() throws IOException {
        BatchReader batches = scan(options.withThreads(1)).batches();
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(batches::next).hasCauseInstanceOf(InterruptedIOException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(budget.used()).isZero();
    }

    @Test
    void offsetsAddUpAndTheLeastLimitHolds() throws IOException {
        assertThat(Tables.rows(scan(options).offset(3).limit(5).offset(4).limit(100)))
                .isEqualTo(EXPECTED.subList(7, 12));
        assertThat(scan(options).offset(Long.MAX_VALUE).offset(9).count()).isZero();
    }

    private static Scan scan(ReadOptions options) throws IOException {
        return ParquetReader.open(InputFile.of(VISITS), options).scan();
    }
}
