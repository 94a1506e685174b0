package dev.inlay.test.scan;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.io.InputFile;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Proxy;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** When a scan lets go of its threads. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReleaseTest {
    private record Row(long noise) {}

    private static Stream<Row> rows(int count) {
        return new Random(1).longs(count).mapToObj(Row::new);
    }

    /** Passes each method's name and result through {@code after}. */
    private static <T> T watch(Class<T> type, T target, BiFunction<String, Object, Object> after) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> after.apply(method.getName(), method.invoke(target, arguments))));
    }

    @Test
    void anInterruptedCloseWaitsForAWorkerAndDoesNotInterruptIt() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ParquetWriter.to(bytes, WriteOptions.defaults().withRowGroupRows(100_000))
                .writeAll(Row.class, rows(800_000));
        Thread consumer = Thread.currentThread();
        CountDownLatch inRead = new CountDownLatch(1);
        Semaphore mayReturn = new Semaphore(0);
        AtomicBoolean workerInterrupted = new AtomicBoolean();
        InputFile input = watch(InputFile.class, InputFile.of(bytes.toByteArray()), (method, result) -> {
            if (method.equals("read") && !Thread.currentThread().equals(consumer)) {
                inRead.countDown();
                mayReturn.acquireUninterruptibly();
                mayReturn.release();
                workerInterrupted.compareAndSet(false, Thread.currentThread().isInterrupted());
            }
            return result;
        });

        BlockingQueue<Runnable> workers = new LinkedBlockingQueue<>();
        try (ParquetReader file =
                ParquetReader.open(input, ReadOptions.defaults().withThreads(2).withExecutor(workers::add))) {
            BatchReader batches = file.scan().batches();
            Runnable worker;
            while ((worker = workers.poll(20, MILLISECONDS)) == null) {
                assertThat(batches.next())
                        .as("a worker is asked for before the end")
                        .isNotNull();
            }
            new Thread(worker).start();
            inRead.await();
            FutureTask<Boolean> closing = new FutureTask<>(() -> {
                Thread.currentThread().interrupt();
                batches.close();
                return Thread.interrupted();
            });
            new Thread(closing).start();
            try {
                assertThatThrownBy(() -> closing.get(200, MILLISECONDS)).isInstanceOf(TimeoutException.class);
            } finally {
                mayReturn.release();
            }
            assertThat(closing.get()).as("the interrupt is kept").isTrue();
        }
        assertThat(workerInterrupted).isFalse();
    }
}
