package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.Workers;
import dev.inlay.dataset.Compaction;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.io.InputFile;
import dev.inlay.io.Storage;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every kind of job finishes, and correctly, whatever its executor does. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExecutorTest {
    private static final int ROWS = 30_000;
    private static final int THREADS = 2;

    private final MemoryBudget budget = MemoryBudget.ofBytes(256 << 20);

    enum Pool {
        FIXED,
        FORK_JOIN,
        FULL_AND_REFUSING,
        FULL_AND_RUNNING_IN_THE_CALLER,
        FULL_AND_DISCARDING,
        FULL_AND_BLOCKING;

        ExecutorService create() {
            return switch (this) {
                case FIXED -> Executors.newFixedThreadPool(THREADS);
                case FORK_JOIN -> new ForkJoinPool(THREADS);
                case FULL_AND_REFUSING -> bounded(new ThreadPoolExecutor.AbortPolicy());
                case FULL_AND_RUNNING_IN_THE_CALLER -> bounded(new ThreadPoolExecutor.CallerRunsPolicy());
                case FULL_AND_DISCARDING -> bounded(new ThreadPoolExecutor.DiscardPolicy());
                case FULL_AND_BLOCKING ->
                    bounded((task, pool) -> {
                        try {
                            pool.getQueue().put(task);
                        } catch (InterruptedException e) {
                            throw new RejectedExecutionException(e);
                        }
                    });
            };
        }

        private static ExecutorService bounded(RejectedExecutionHandler policy) {
            return new ThreadPoolExecutor(THREADS, THREADS, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(1), policy);
        }
    }

    @AfterEach
    void nothingIsLeft() throws InterruptedException {
        Leftovers.assertNoThread();
        assertThat(budget.used()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void jobsFinishOnAllThreadsOfThePoolThatTheyUse(Pool kind) throws Exception {
        ExecutorService pool = kind.create();
        try {
            CyclicBarrier allBusy = new CyclicBarrier(THREADS);
            Callable<Void> job = () -> {
                allBusy.await();
                everyKindOfJob(pool);
                return null;
            };
            List<Future<Void>> results = List.of(pool.submit(job), pool.submit(job));
            for (Future<Void> result : results) {
                result.get();
            }
            everyKindOfJob(pool);
            Leftovers.assertNoThread();
        } finally {
            pool.shutdownNow();
        }
    }

    @Test
    void jobsFinishOnAllThreadsOfInlaysOwnPool() throws IOException {
        int callers = Runtime.getRuntime().availableProcessors() + 1;

        new Workers(callers, null).forEach(callers, index -> everyKindOfJob(null));
    }

    @Test
    void jobsFinishOnAnExecutorThatNeverAnswers() throws IOException {
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        try {
            everyKindOfJob(task -> end.join());
        } finally {
            end.complete(true);
        }
    }

    @Test
    void jobsFinishOnAnExecutorThatWasShutDown() throws IOException {
        ExecutorService stopped = Executors.newSingleThreadExecutor();
        stopped.shutdown();

        everyKindOfJob(stopped);
    }

    private void everyKindOfJob(Executor executor) throws IOException {
        WriteOptions write =
                WriteOptions.defaults().withThreads(6).withMemoryBudget(budget).withRowGroupRows(ROWS / 3);
        ReadOptions read = ReadOptions.defaults().withThreads(6).withMemoryBudget(budget);
        write = executor == null ? write : write.withExecutor(executor);
        read = executor == null ? read : read.withExecutor(executor);

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Row.write(ParquetWriter.to(bytes, write), 0, ROWS);
        try (ParquetReader file = ParquetReader.open(InputFile.of(bytes.toByteArray()), read);
                Stream<Row> records = file.scan().records(Row.class)) {
            assertThat(records.parallel().mapToLong(Row::checkedId).sum()).isEqualTo(ROWS * (ROWS - 1L) / 2);
        }

        Storage storage = Storage.inMemory();
        Row.write(DatasetWriter.to(storage, write).partitionBy("part").maxRowsPerFile(ROWS / 6), 0, ROWS);
        Compaction.of(storage, write).sortBy("noise").run();
        try (Dataset dataset = Dataset.open(storage, read)) {
            Row.verify(dataset.scan(), 0, ROWS);
        }
    }
}
