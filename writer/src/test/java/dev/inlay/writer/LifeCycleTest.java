package dev.inlay.writer;

import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.inlay.CorruptFileException;
import dev.inlay.MemoryBudget;
import dev.inlay.SchemaException;
import dev.inlay.io.OutputFile;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifeCycleTest {
    private static final Batch SMALL = longs(LongStream.of(1, 2, 3));

    /** Large enough for other threads to encode its pages and to write its row groups. */
    private static final Batch LARGE = longs(new Random(1).longs(450_000));

    private static final Schema SCHEMA = SMALL.schema();
    private static final WriteOptions SEVERAL_GROUPS =
            DEFAULTS.withRowGroupRows(150_000).withPageRows(50_000).withThreads(2);

    @TempDir
    Path folder;

    @Test
    void aFileAppearsOnlyOnCommitAndIsThenFinal() throws IOException {
        Path path = folder.resolve("f");
        try (BatchWriter out = ParquetWriter.to(path).batches(SCHEMA)) {
            out.write(SMALL);
            assertThat(path).doesNotExist();
            out.commit();
            out.abort();
            assertThatIllegalStateException().isThrownBy(() -> out.write(SMALL));
            assertThatIllegalStateException().isThrownBy(out::commit);
        }
        assertThat(new Written(Files.readAllBytes(path)).rows()).isEqualTo(Written.rows(SMALL));
    }

    @Test
    void closeWithoutCommitDiscardsAndThrowsOnce() throws IOException {
        BatchWriter out = ParquetWriter.to(folder.resolve("f")).batches(SCHEMA);
        out.write(SMALL);
        assertThatIllegalStateException().isThrownBy(out::close).withMessageContainingAll("3 rows", "commit()");
        out.close();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anAbortedStreamGetsNoFooter() throws IOException {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(stream, SEVERAL_GROUPS).batches(SCHEMA)) {
            out.write(LARGE);
            out.abort();
        }
        assertThatThrownBy(() -> new Written(stream.toByteArray())).isInstanceOf(CorruptFileException.class);
    }

    @Test
    void anExistingFileIsReplacedOnlyByAnOverwriteThatCommits() throws IOException {
        Path path = Files.writeString(folder.resolve("f"), "old");
        assertThatThrownBy(() -> ParquetWriter.to(path).batches(SCHEMA)).isInstanceOf(FileAlreadyExistsException.class);
        ParquetWriter.to(path).overwrite().batches(SCHEMA).abort();
        assertThat(path).hasContent("old");
        ParquetWriter.to(path).overwrite().batches(SCHEMA).commit();
        assertThat(new Written(Files.readAllBytes(path)).rows()).isEmpty();
    }

    @Test
    void anOutputIsAbortedWhenTheSchemaIsRefused() throws IOException {
        OutputFile file = OutputFile.create(folder.resolve("f"), false);
        assertThatThrownBy(() -> ParquetWriter.to(file).batches(Schema.of())).isInstanceOf(SchemaException.class);
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aFailureOfAnyCallToTheOutputSurfacesAndLeavesNothing(int threads) throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(1 << 30);
        WriteOptions options = SEVERAL_GROUPS.withThreads(threads).withMemoryBudget(budget);
        for (int calls = 0; ; calls++) {
            FailingFile file = new FailingFile(OutputFile.create(folder.resolve("f"), false), calls);
            Throwable thrown = catchThrowable(() -> {
                try (BatchWriter out = ParquetWriter.to(file, options).batches(SCHEMA)) {
                    out.write(LARGE);
                    out.commit();
                }
            });
            assertThat(budget.used()).isZero();
            if (file.callsLeft.get() >= 0) {
                assertThat(thrown).isNull();
                assertThat(calls).isGreaterThan(20);
                return;
            }
            assertThat(thrown).isInstanceOf(IOException.class).hasMessage("No space left");
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void aWriterThatFailedOnceCannotCommit() throws IOException {
        FailingFile file = new FailingFile(OutputFile.create(folder.resolve("f"), false), 1);
        try (BatchWriter out = ParquetWriter.to(file, SEVERAL_GROUPS).batches(SCHEMA)) {
            assertThatThrownBy(() -> out.write(LARGE)).isInstanceOf(IOException.class);
            assertThatIllegalStateException().isThrownBy(() -> out.write(SMALL));
            assertThatIllegalStateException().isThrownBy(out::commit).withMessageContaining("No space left");
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anInterruptFailsTheWriteAndIsKept() throws IOException {
        BatchWriter out = ParquetWriter.to(folder.resolve("f"), SEVERAL_GROUPS).batches(SCHEMA);
        Thread.currentThread().interrupt();
        Throwable thrown = catchThrowable(() -> {
            out.write(LARGE);
            out.commit();
        });
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown).isInstanceOf(IOException.class);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anyExecutorGivesTheSameFile() throws Exception {
        byte[] expected = Written.of(SEVERAL_GROUPS.withThreads(1), LARGE).bytes;
        BlockingQueue<Runnable> late = new LinkedBlockingQueue<>();
        Executor refusing = task -> {
            throw new RejectedExecutionException();
        };
        for (Executor executor : List.<Executor>of(late::add, refusing, Runnable::run)) {
            assertThat(Written.of(SEVERAL_GROUPS.withExecutor(executor), LARGE).bytes)
                    .isEqualTo(expected);
        }
        late.take().run();
        late.forEach(Runnable::run);
    }

    @Test
    void smallWritesAndSingleThreadedOnesAskForNoThread() throws IOException {
        List<Runnable> asked = new ArrayList<>();
        Executor pool = Executors.newCachedThreadPool(worker -> {
            asked.add(worker);
            return null;
        });
        Written.of(DEFAULTS.withThreads(8).withExecutor(pool), longs(LongStream.range(0, 1000)));
        Written.of(SEVERAL_GROUPS.withThreads(1).withExecutor(pool), LARGE);
        assertThat(asked).isEmpty();
    }

    /** Fails one call, and none after it: the writer must remember. */
    private static final class FailingFile implements OutputFile {
        private final OutputFile file;
        private final AtomicInteger callsLeft;

        FailingFile(OutputFile file, int goodCalls) {
            this.file = file;
            this.callsLeft = new AtomicInteger(goodCalls);
        }

        private void count() throws IOException {
            if (callsLeft.getAndDecrement() == 0) {
                throw new IOException("No space left");
            }
        }

        @Override
        public String name() {
            return file.name();
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            count();
            file.write(bytes, offset, length);
        }

        @Override
        public void sync() throws IOException {
            count();
        }

        @Override
        public void commit() throws IOException {
            count();
            file.commit();
        }

        @Override
        public void abort() throws IOException {
            file.abort();
        }
    }
}
