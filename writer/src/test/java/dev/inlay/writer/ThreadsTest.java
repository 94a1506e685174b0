package dev.inlay.writer;

import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.inlay.MemoryBudget;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writers that callers use from several threads, and outputs that allow only one. */
class ThreadsTest {
    private static final Schema PAIR = Schema.of(Field.optional("a", Type.int64()), Field.optional("b", Type.int64()));
    private static final String OVERLAP = "two threads at once";

    record Reading(List<Long> values) {}

    @TempDir
    Path folder;

    private static Throwable onAnotherThread(ThrowingCallable call) {
        return CompletableFuture.supplyAsync(() -> catchThrowable(call), task -> new Thread(task).start())
                .join();
    }

    @Test
    void aCommitInsideARecordDiscardsTheFile() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(1 << 26);
        RecordWriter<Reading> out = ParquetWriter.to(folder.resolve("f"), DEFAULTS.withMemoryBudget(budget))
                .records(Reading.class);
        out.write(new Reading(new AbstractList<>() {
            @Override
            public Long get(int index) {
                assertThat(onAnotherThread(out::commit)).hasMessageContaining(OVERLAP);
                return 1L;
            }

            @Override
            public int size() {
                return 1;
            }
        }));

        assertThat(folder).isEmptyDirectory();
        assertThat(budget.used()).isZero();
        assertThatIllegalStateException().isThrownBy(out::commit).withMessageContaining(OVERLAP);
    }

    @Test
    void aCommitInsideABatchFailsBothCallsAndWritesNoFooter() throws IOException {
        BatchWriter[] out = {null};
        ByteArrayOutputStream stream = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                if (size() == 4) {
                    assertThat(onAnotherThread(out[0]::commit)).hasMessageContaining(OVERLAP);
                }
                super.write(bytes, offset, length);
            }
        };
        Batch batch = longs(LongStream.range(0, 100));
        out[0] = ParquetWriter.to(stream, DEFAULTS.withRowGroupRows(60)).batches(batch.schema());

        assertThatIllegalStateException().isThrownBy(() -> out[0].write(batch)).withMessageContaining(OVERLAP);
        assertThat(catchThrowable(() -> new Written(stream.toByteArray()))).isNotNull();
    }

    @Test
    void aRowMayPassBetweenThreadsButNotBeCommittedOrBegunAgainByAnother() throws IOException {
        RowWriter out = ParquetWriter.to(folder.resolve("f")).rows(PAIR);
        out.setLong("a", 1);
        assertThat(onAnotherThread(() -> out.setLong("b", 2).endRow())).isNull();
        out.commit();
        assertThat(new Written(Files.readAllBytes(folder.resolve("f"))).rows()).hasSize(1);

        RowWriter committed = ParquetWriter.to(folder.resolve("g")).rows(PAIR).setLong("a", 1);
        assertThat(onAnotherThread(committed::commit)).hasMessageContaining(OVERLAP);
        assertThatIllegalStateException().isThrownBy(committed::endRow).withMessageContaining(OVERLAP);

        RowWriter shared = ParquetWriter.to(folder.resolve("h")).rows(PAIR).setLong("a", 1);
        assertThat(onAnotherThread(() -> shared.setLong("a", 2))).hasMessageContaining(OVERLAP);
        assertThatIllegalStateException().isThrownBy(shared::commit);
        assertThat(folder.toFile().list()).containsExactly("f");
    }

    @Test
    void aCommitThatRacesWithWritesKeepsAllAcceptedRowsOrThrows() throws Exception {
        for (int run = 0; run < 60; run++) {
            Path path = folder.resolve("f" + run);
            RowWriter out = ParquetWriter.to(path).rows(PAIR);
            AtomicLong accepted = new AtomicLong();
            CountDownLatch begun = new CountDownLatch(1 + run * 100);
            Thread writing = new Thread(() -> {
                try {
                    for (long row = 0; row < 200_000; row++) {
                        out.setLong(0, row).setLong(1, row).endRow();
                        accepted.incrementAndGet();
                        begun.countDown();
                    }
                } catch (IOException | IllegalStateException ended) {
                    // The commit has ended the writer, one way or the other.
                }
            });
            writing.start();
            begun.await();
            Throwable refusal = catchThrowable(out::commit);
            writing.join();

            if (refusal == null) {
                assertThat(new Written(Files.readAllBytes(path)).rows()).hasSize(accepted.intValue());
                Files.delete(path);
            }
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void onlyTheCallerTouchesAStream() throws IOException {
        Set<Thread> users = ConcurrentHashMap.newKeySet();
        ByteArrayOutputStream stream = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                users.add(Thread.currentThread());
                super.write(bytes, offset, length);
            }
        };
        Batch batch = longs(new Random(1).longs(1_200_000));
        try (BatchWriter out = ParquetWriter.to(
                        stream, DEFAULTS.withRowGroupRows(150_000).withThreads(4))
                .batches(batch.schema())) {
            out.write(batch);
            out.commit();
        }
        assertThat(users).containsExactly(Thread.currentThread());
    }
}
