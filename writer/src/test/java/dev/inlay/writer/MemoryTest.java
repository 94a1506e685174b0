package dev.inlay.writer;

import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.column;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.LongVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemoryTest {
    private final Random random = new Random(1);

    @Test
    void aTightBudgetEndsRowGroupsEarlyEvenWithinOneBatch() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(4 << 20);
        Written written = Written.of(DEFAULTS.withMemoryBudget(budget), longs(random.longs(900_000)));

        assertThat(written.rowGroupRows()).hasSizeBetween(3, 12);
        assertThat(written.metadata.rowCount()).isEqualTo(900_000);
        assertThat(budget.used()).isZero();
    }

    @Test
    void memoryThatOthersHoldDoesNotForceTinyRowGroups() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(512 << 20);
        try (MemoryBudget.Account other = budget.open()) {
            other.reserve(360 << 20, "a scan");
            Written written = Written.of(DEFAULTS.withMemoryBudget(budget), longs(random.longs(400_000)));
            assertThat(written.rowGroupRows()).hasSizeBetween(2, 10);
        }
    }

    @Test
    void aValueLargerThanTheBudgetNamesTheWayOut() {
        Batch batch = column(Type.binary(), BinaryVector.of(new byte[1][2 << 20]));
        assertThatThrownBy(() -> Written.of(DEFAULTS.withMemoryBudget(MemoryBudget.ofBytes(1 << 20)), batch))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContainingAll("column 'c'", "withMemoryBudget");
    }

    @Test
    void aLargeValueNeedsLittleMoreThanTwiceItsSize() throws IOException {
        byte[] value = new byte[24 << 20];
        for (int i = 0; i < value.length; i += 1 << 20) {
            byte[] noise = new byte[1 << 19];
            random.nextBytes(noise);
            System.arraycopy(noise, 0, value, i, noise.length);
        }
        BinaryVector one = BinaryVector.of(value, new int[1], new int[] {value.length}, 1, null);
        Written written =
                Written.of(DEFAULTS.withMemoryBudget(MemoryBudget.ofBytes(52 << 20)), column(Type.binary(), one));
        assertThat(written.chunk().uncompressedSize()).isGreaterThan(value.length);
    }

    @Test
    void tenThousandColumnsTakeMemoryOnlyForTheirRows() throws IOException {
        Schema schema = Schema.of(IntStream.range(0, 10_000)
                .mapToObj(i -> Field.optional("c" + i, Type.int64()))
                .toList());
        Batch batch = Batch.of(schema, 3, Collections.nCopies(10_000, LongVector.of(1, 2, 2)));
        MemoryBudget budget = MemoryBudget.ofBytes(4 << 20);

        Written written = Written.of(DEFAULTS.withMemoryBudget(budget), batch, batch);

        assertThat(written.rowGroupRows()).containsExactly(6L);
    }

    @Test
    void twoHundredOpenWritersShareOneBudget() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(32 << 20);
        Batch batch = longs(random.longs(4000));
        List<BatchWriter> writers = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            writers.add(ParquetWriter.to(OutputStream.nullOutputStream(), DEFAULTS.withMemoryBudget(budget))
                    .batches(batch.schema()));
        }
        for (int round = 0; round < 12; round++) {
            for (BatchWriter writer : writers) {
                writer.write(batch);
                assertThat(budget.used()).isLessThanOrEqualTo(budget.limit());
            }
        }
        for (BatchWriter writer : writers) {
            writer.commit();
        }
        assertThat(budget.used()).isZero();
    }

    @Test
    void twoHundredWritersOnAsManyThreadsStayWithinOneBudget() throws Exception {
        MemoryBudget budget = MemoryBudget.ofBytes(64 << 20);
        Batch batch = longs(random.longs(8000, 0, 3000).map(i -> i << 20));
        LongAccumulator peak = new LongAccumulator(Math::max, 0);
        CyclicBarrier inStep = new CyclicBarrier(200);
        Callable<Long> job = () -> {
            BatchWriter out = ParquetWriter.to(OutputStream.nullOutputStream(), DEFAULTS.withMemoryBudget(budget))
                    .batches(batch.schema());
            for (int round = 0; round < 8; round++) {
                inStep.await(1, TimeUnit.MINUTES);
                out.write(batch);
                peak.accumulate(budget.used());
            }
            out.commit();
            return out.rowCount();
        };
        ExecutorService pool = Executors.newFixedThreadPool(200);
        try {
            for (Future<Long> rows : pool.invokeAll(Collections.nCopies(200, job))) {
                assertThat(rows.get()).isEqualTo(64_000);
            }
        } finally {
            pool.shutdown();
        }
        assertThat(peak.get()).isBetween(budget.limit() / 4, budget.limit());
        assertThat(budget.used()).isZero();
    }

    @Test
    void writersThatRunOnTheirOwnExecutorFinish() throws Exception {
        Batch batch = longs(random.longs(200_000));
        byte[] expected = Written.of(DEFAULTS, batch).bytes;
        ExecutorService pool = Executors.newFixedThreadPool(2);
        try {
            Callable<byte[]> job = () -> {
                ByteArrayOutputStream stream = new ByteArrayOutputStream();
                BatchWriter out = ParquetWriter.to(
                                stream, DEFAULTS.withThreads(4).withExecutor(pool))
                        .batches(batch.schema());
                out.write(batch);
                out.commit();
                return stream.toByteArray();
            };
            for (Future<byte[]> result : pool.invokeAll(Collections.nCopies(12, job))) {
                assertThat(result.get()).isEqualTo(expected);
            }
        } finally {
            pool.shutdown();
        }
    }
}
