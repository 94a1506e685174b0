package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.MemoryBudget;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CollectTest {
    private static final int ROWS = 2_000_000;
    private static final long SUM = (long) ROWS * (ROWS - 1) / 2;

    /** Enough for the caller to hand its place over to a helper. */
    private static final int THREADS = 8;

    private static byte[] bytes;

    private final MemoryBudget budget = MemoryBudget.ofBytes(64 << 20);
    private final ReadOptions options =
            ReadOptions.defaults().withThreads(THREADS).withMemoryBudget(budget);

    @BeforeAll
    static void write() throws IOException {
        Schema schema = Schema.of(Field.required("id", Type.int64()));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(file, WriteOptions.defaults().withRowGroupRows(50_000))
                .batches(schema)) {
            out.write(Batch.of(schema, LongVector.of(LongStream.range(0, ROWS).toArray())));
            out.commit();
        }
        bytes = file.toByteArray();
    }

    private static long sum(Scan scan, Consumer<Batch> also) throws IOException {
        return scan.collect(
                        () -> new long[1],
                        (total, batch) -> {
                            also.accept(batch);
                            total[0] += LongStream.of(batch.longs(0).toArray()).sum();
                        },
                        (a, b) -> new long[] {a[0] + b[0]})[0];
    }

    private static long sum(ReadOptions options, Consumer<Batch> also) throws IOException {
        try (ParquetReader file = ParquetReader.open(ByteBuffer.wrap(bytes), options)) {
            return sum(file.scan(), also);
        }
    }

    @Test
    void refusesANullContainerInEveryKindOfScan() throws IOException {
        try (ParquetReader file = ParquetReader.open(ByteBuffer.wrap(bytes), options)) {
            Scan all = file.scan();
            for (Scan scan : List.of(all, all.limit(1), all.take(1), all.where("id < 0"))) {
                assertThatThrownBy(() -> scan.collect(() -> null, (none, batch) -> {}, (a, b) -> a))
                        .hasMessage("The supplier of collect returned null");
            }
        }
    }

    @Test
    void runsOnAsManyThreadsAsAllowedAndNeverOnMore() throws IOException {
        ExecutorService pool = Executors.newCachedThreadPool();
        Set<Thread> seen = ConcurrentHashMap.newKeySet();
        CountDownLatch together = new CountDownLatch(THREADS);
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        try {
            assertThat(sum(options.withExecutor(pool), batch -> {
                        most.accumulateAndGet(inside.incrementAndGet(), Math::max);
                        if (seen.add(Thread.currentThread())) {
                            together.countDown();
                            await(together);
                        }
                        inside.decrementAndGet();
                    }))
                    .isEqualTo(SUM);
        } finally {
            pool.shutdown();
        }
        assertThat(most.get()).isEqualTo(THREADS);
    }

    private static void await(CountDownLatch latch) {
        try {
            assertThat(latch.await(30, TimeUnit.SECONDS)).isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void finishesOnAnExecutorThatRefusesOrForgets() throws IOException {
        Executor refusing = task -> {
            throw new RejectedExecutionException();
        };
        for (Executor executor : List.of(refusing, task -> {}, Runnable::run)) {
            assertThat(sum(options.withExecutor(executor), batch -> {})).isEqualTo(SUM);
        }
    }

    @Test
    void staysWithinASmallBudgetOnManyThreads() throws IOException {
        MemoryBudget small = MemoryBudget.ofBytes(3 << 20);
        AtomicLong peak = new AtomicLong();
        long sum = sum(
                options.withThreads(32).withMemoryBudget(small),
                batch -> peak.accumulateAndGet(small.used(), Math::max));
        assertThat(sum).isEqualTo(SUM);
        assertThat(peak.get()).isBetween(1L, small.limit());
        assertThat(small.used()).isZero();
    }

    @Test
    void anExceptionCancelsTheScanAndComesOutUnchanged() {
        List<Throwable> failures = List.of(
                new IllegalStateException(),
                new UncheckedIOException(new IOException()),
                new InvalidValueException("the caller's"),
                new OutOfMemoryError(),
                new TimeoutException());
        for (Throwable failure : failures) {
            AtomicInteger calls = new AtomicInteger();
            String message = failure.getMessage();
            assertThatThrownBy(() -> sum(options, batch -> {
                        if (calls.incrementAndGet() >= 20) {
                            CollectTest.<RuntimeException>sneak(failure);
                        }
                    }))
                    .isSameAs(failure)
                    .hasMessage(message)
                    .hasNoSuppressedExceptions();
            assertThat(calls.get()).isLessThan(20 + THREADS);
            assertThat(budget.used()).isZero();
        }
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> void sneak(Throwable failure) throws E {
        throw (E) failure;
    }

    @Test
    void anInterruptOfTheCallerEndsTheScan() {
        Thread caller = Thread.currentThread();
        CountDownLatch sent = new CountDownLatch(1);
        assertThatThrownBy(() -> sum(options, batch -> {
                    if (sent.getCount() > 0) {
                        sent.countDown();
                        caller.interrupt();
                    }
                }))
                .isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(budget.used()).isZero();
    }

    @Test
    void closingTheReaderCancelsTheScanEvenFromWithin() throws IOException {
        ParquetReader file = ParquetReader.open(ByteBuffer.wrap(bytes), options);
        AtomicInteger calls = new AtomicInteger();
        assertThatThrownBy(() -> sum(file.scan(), batch -> {
                    try {
                        if (calls.incrementAndGet() == 20) {
                            file.close();
                        }
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("closed");
        assertThat(budget.used()).isZero();
    }

    @Test
    void aBatchThatIsKeptRefusesToBeRead() throws IOException {
        AtomicReference<Batch> kept = new AtomicReference<>();
        sum(options, kept::set);
        assertThatThrownBy(() -> kept.get().longs(0)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void withoutRowsTheResultIsAFreshContainer() throws IOException {
        try (ParquetReader file = ParquetReader.open(ByteBuffer.wrap(bytes), options)) {
            assertThat(sum(file.scan().where("id < 0"), batch -> {})).isZero();
            assertThat(sum(file.scan().offset(ROWS - 2), batch -> {})).isEqualTo(2L * ROWS - 3);
            assertThat(sum(file.scan().offset(7).limit(2), batch -> {})).isEqualTo(15);
        }
    }
}
