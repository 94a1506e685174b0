package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.leftovers;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.InvalidValueException;
import dev.inlay.MemoryBudget;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.CommitConflictException;
import dev.inlay.io.Storage;
import dev.inlay.record.RecordType;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WrittenFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RecordSinkTest {
    static final Duration NEVER = ChronoUnit.FOREVER.getDuration();

    @SuppressWarnings("ArrayRecordComponent")
    record Blob(long id, byte[] bytes) {}

    record Narrow(int id, String k) {}

    /** Its accessor writes to a sink, as one that logs might. */
    record Logging(long id, String k) {
        static final AtomicReference<RecordSink<Logging>> SINK = new AtomicReference<>();

        @Override
        public String k() {
            try {
                if (id == 1) {
                    SINK.get().write(new Logging(9, "inner"));
                }
                return k;
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        }
    }

    private final Storage storage = Storage.inMemory();
    private final BlockingQueue<List<WrittenFile>> commits = new LinkedBlockingQueue<>();

    private <T> RecordSink<T> open(DatasetWriter target, Class<T> type, long bytes, Duration age) throws IOException {
        return target.sink(type, bytes, age, (files, offsets) -> commits.add(files));
    }

    static RecordSink<Row> onRequest(Storage target) throws IOException {
        return DatasetWriter.to(target).partitionBy("k").sink(Row.class, Long.MAX_VALUE, NEVER);
    }

    private static void commit(RecordSink<Row> sink, long id, String partition) throws IOException {
        sink.write(new Row(id, partition));
        sink.commit();
    }

    @Test
    void commitsAtAboutTheSizeAndKeepsAThreadsOrder() throws IOException {
        Random random = new Random(1);
        byte[] reused = new byte[200];
        try (RecordSink<Blob> sink = open(DatasetWriter.to(storage), Blob.class, 1 << 20, NEVER)) {
            for (int id = 0; id < 24_000; id++) {
                random.nextBytes(reused);
                reused[0] = (byte) id;
                sink.write(new Blob(id, reused));
            }
        }
        List<WrittenFile> files = commits.stream().flatMap(List::stream).toList();
        assertThat(files.size()).isBetween(4, 6);
        assertThat(files.subList(0, files.size() - 1))
                .allSatisfy(file -> assertThat(file.size()).isBetween(900_000L, 1_400_000L));
        try (Dataset dataset = Dataset.open(storage)) {
            List<Blob> read = dataset.scan().toList(Blob.class);
            assertThat(read.stream().map(Blob::id).toList()).isEqualTo(range(0, 24_000));
            assertThat(read).allMatch(blob -> blob.bytes()[0] == (byte) blob.id());
        }
        assertThat(leftovers(storage)).isEmpty();
    }

    @Test
    void commitsByAgeWhileNobodyWritesButNeverNothing() throws Exception {
        try (RecordSink<Row> sink = open(DatasetWriter.to(storage), Row.class, Long.MAX_VALUE, Duration.ofMillis(1))) {
            for (int id = 0; id < 3; id++) {
                sink.write(new Row(id, "a"));
                assertThat(commits.take()).hasSize(1);
                assertThat(ids(storage)).isEqualTo(range(0, id + 1));
                sink.commit();
            }
        }
        assertThat(commits).isEmpty();
    }

    @Test
    void leavesNoTraceWithoutRowsOrAfterAnAbort() throws IOException {
        onRequest(storage).close();
        try (RecordSink<Row> sink = onRequest(storage)) {
            sink.write(new Row(1, "a"));
            sink.abort();
            assertThatIllegalStateException().isThrownBy(() -> sink.write(new Row(2, "a")));
            assertThatIllegalStateException().isThrownBy(sink::commit);
        }
        assertThat(keys(storage)).isEmpty();
    }

    @Test
    void closeReportsAFailureDespiteALaterAbort() throws Exception {
        CompletableFuture<Boolean> committing = new CompletableFuture<>();
        CompletableFuture<Boolean> resumed = new CompletableFuture<>();
        RecordSink<Row> sink = DatasetWriter.to(storage).sink(Row.class, Long.MAX_VALUE, NEVER, (files, offsets) -> {
            committing.complete(true);
            resumed.join();
            throw new IOException("too late");
        });
        sink.write(new Row(1, "a"));
        Thread aborting = new Thread(sink::abort);
        FutureTask<Boolean> closing = new FutureTask<>(() -> {
            sink.close();
            return true;
        });
        new Thread(closing).start();
        committing.join();
        aborting.start();
        while (aborting.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        resumed.complete(true);
        assertThatThrownBy(closing::get).hasRootCauseMessage("too late");
        aborting.join();
    }

    @Test
    void refusesAWriteFromWithinAWrite() throws IOException {
        try (RecordSink<Logging> sink = open(DatasetWriter.to(storage), Logging.class, Long.MAX_VALUE, NEVER)) {
            Logging.SINK.set(sink);
            sink.write(new Logging(0, "a"));
            assertThatThrownBy(() -> sink.write(new Logging(1, "b"))).hasStackTraceContaining("cannot use the sink");
            sink.write(new Logging(2, "c"));
        }
        assertThat(Fixtures.read(storage)).containsExactly(List.of(0L, "a"), List.of(2L, "c"));
    }

    @Test
    void partitionsAndSortsEachCommit() throws IOException {
        DatasetWriter target = DatasetWriter.to(storage).partitionBy("k").sortBy("id");
        try (RecordSink<Row> sink =
                target.sink(RecordType.of(Row.class), 1 << 20, NEVER, (files, offsets) -> commits.add(files))) {
            for (int id = 5; id >= 0; id--) {
                sink.write(new Row(id, id % 2 == 0 ? "a" : "b"));
            }
        }
        assertThat(commits.remove())
                .extracting(file -> file.partition().get("k"))
                .containsExactly("a", "b");
        try (Dataset dataset = Dataset.open(storage)) {
            assertThat(ids(dataset.scan())).containsExactly(0L, 2L, 4L, 1L, 3L, 5L);
        }
    }

    @Test
    void staysUsableAfterARefusedValue() throws IOException {
        try (RecordSink<Row> sink = onRequest(storage)) {
            long id = 0;
            for (Row bad : new Row[] {
                null, new Row(-1, "\ud800"), new Row(-1, "x".repeat(300)), new Row(-1, "__HIVE_DEFAULT_PARTITION__")
            }) {
                sink.write(new Row(id++, "a"));
                assertThatThrownBy(() -> sink.write(bad)).isInstanceOf(InvalidValueException.class);
            }
            sink.write(new Row(id, "x".repeat(200)));
        }
        assertThat(ids(storage)).isEqualTo(range(0, 5));
    }

    @Test
    void refusesBadSettingsAtOnce() throws IOException {
        DatasetWriter target = DatasetWriter.to(storage);
        assertThatIllegalArgumentException().isThrownBy(() -> target.sink(Row.class, 0, NEVER));
        assertThatIllegalArgumentException().isThrownBy(() -> target.sink(Row.class, 1, Duration.ZERO));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> target.mode(SaveMode.OVERWRITE).sink(Row.class, 1, NEVER));
        assertThatThrownBy(() -> target.partitionBy("none").sink(Row.class, 1, NEVER))
                .isInstanceOf(SchemaException.class);
        assertThat(keys(storage)).isEmpty();
    }

    @Test
    void needsTypesThatHoldEveryRecord() throws IOException {
        DatasetWriter target = byK(storage, SaveMode.APPEND);
        target.writeAll(Narrow.class, List.of(new Narrow(0, "a")));
        assertThatThrownBy(() -> onRequest(storage))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("widen()");
        assertThat(leftovers(storage)).isEmpty();
        try (RecordSink<Row> sink = target.widen().sink(Row.class, 1 << 20, NEVER)) {
            commit(sink, 1, "a");
            commit(sink, 1L << 40, "a");
            commit(sink, 2, "a");
        }
        try (RecordSink<Narrow> sink = target.sink(Narrow.class, 1 << 20, NEVER)) {
            sink.write(new Narrow(3, "a"));
            sink.commit();
            sink.write(new Narrow(4, "a"));
        }
        assertThat(ids(storage)).containsExactly(0L, 1L, 2L, 3L, 4L, 1L << 40);
    }

    @Test
    void losesNoRowThatIsAcceptedWhileItCloses() throws Exception {
        RecordSink<Row> sink = DatasetWriter.to(storage).sink(Row.class, 1 << 16, NEVER);
        AtomicLong accepted = new AtomicLong();
        CompletableFuture<Boolean> busy = new CompletableFuture<>();
        List<FutureTask<Boolean>> writers = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            FutureTask<Boolean> writer = new FutureTask<>(() -> {
                try {
                    while (true) {
                        sink.write(new Row(1, "a"));
                        if (accepted.incrementAndGet() == 20_000) {
                            busy.complete(true);
                        }
                    }
                } catch (IllegalStateException closed) {
                    return true;
                }
            });
            writers.add(writer);
            new Thread(writer).start();
        }
        busy.get();
        sink.close();
        for (FutureTask<Boolean> writer : writers) {
            writer.get();
        }
        try (Dataset dataset = Dataset.open(storage)) {
            assertThat(dataset.scan().count()).isEqualTo(accepted.get());
        }
    }

    @Test
    void aStalledStorageStopsCallersWithinTheBudget() throws Exception {
        CompletableFuture<Boolean> stalled = new CompletableFuture<>();
        CompletableFuture<Boolean> resumed = new CompletableFuture<>();
        Storage slow = new HookedStorage(storage, (operation, key, done) -> {
            if (operation.equals("write")) {
                stalled.complete(true);
                resumed.join();
            }
        });
        MemoryBudget budget = MemoryBudget.ofBytes(8 << 20);
        AtomicLong accepted = new AtomicLong();
        try (RecordSink<Blob> sink = DatasetWriter.to(
                        slow, WriteOptions.defaults().withMemoryBudget(budget))
                .sink(Blob.class, 1 << 20, Duration.ofMillis(1))) {
            sink.write(new Blob(accepted.getAndIncrement(), new byte[1]));
            stalled.get();
            FutureTask<Boolean> writer = new FutureTask<>(() -> {
                try {
                    while (accepted.get() < 10_000) {
                        sink.write(new Blob(accepted.get(), new byte[1000]));
                        accepted.incrementAndGet();
                    }
                    return false;
                } catch (InterruptedIOException expected) {
                    return Thread.currentThread().isInterrupted();
                }
            });
            Thread thread = new Thread(writer);
            thread.start();
            while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
                thread.join(1);
            }
            thread.interrupt();
            boolean waited = writer.get();
            resumed.complete(true);
            assertThat(waited).isTrue();
            assertThat(accepted.get()).isLessThan(400);
            sink.write(new Blob(accepted.getAndIncrement(), new byte[1]));
            Thread.currentThread().interrupt();
        }
        assertThat(Thread.interrupted()).isTrue();
        assertThat(ids(storage)).isEqualTo(range(0, accepted.get()));
        assertThat(budget.used()).isZero();
    }

    @Test
    void aFailureOfItsThreadReachesEveryLaterCall() throws IOException {
        IOException full = new IOException("full");
        Storage failing = new HookedStorage(storage, (operation, key, done) -> {
            if (operation.equals("write")) {
                throw full;
            }
        });
        RecordSink<Row> sink = DatasetWriter.to(failing).sink(Row.class, 1000, NEVER);
        assertThatIOException()
                .isThrownBy(() -> {
                    while (true) {
                        sink.write(new Row(1, "a"));
                        sink.write(new Row(System.nanoTime(), "b"));
                    }
                })
                .withMessageContaining("full");
        assertThatIOException().isThrownBy(sink::commit).withMessageContaining("full");
        assertThatIOException().isThrownBy(sink::close).withMessageContaining("full");
        sink.close();
        assertThat(keys(storage)).isEmpty();
    }

    @Test
    void aListenerThatThrowsFailsTheSinkButNotItsCommit() throws IOException {
        AtomicReference<RecordSink<Row>> sink = new AtomicReference<>();
        sink.set(DatasetWriter.to(storage)
                .sink(Row.class, 1 << 20, NEVER, (files, offsets) -> sink.get().commit()));
        sink.get().write(new Row(1, "a"));
        assertThatIOException().isThrownBy(sink.get()::close).withCauseInstanceOf(IllegalStateException.class);
        assertThat(ids(storage)).containsExactly(1L);
    }

    @Test
    void aCommitLooksAtNoOldFileWhileOthersOnlyAppend() throws IOException {
        List<String> seen = new CopyOnWriteArrayList<>();
        AtomicInteger operations = new AtomicInteger();
        Storage watched = new HookedStorage(storage, (operation, key, done) -> {
            operations.incrementAndGet();
            if (key.startsWith("k=") && (operation.equals("list") || operation.equals("open"))) {
                seen.add(operation + " " + key);
            }
        });
        List<Integer> costs = new ArrayList<>();
        try (RecordSink<Row> sink = onRequest(watched)) {
            commit(sink, 0, "a");
            seen.clear();
            for (int id = 1; id < 21; id += 2) {
                byK(storage, SaveMode.APPEND).writeAll(Row.class, rows(id, id + 1, "b"));
                operations.set(0);
                commit(sink, id + 1, "a");
                costs.add(operations.get());
            }
            commit(sink, 21, "new");
            assertThat(seen).isEmpty();
            assertThat(costs).containsOnly(costs.get(0));

            Compaction.of(storage).run();
            commit(sink, 22, "a");
            assertThat(seen).isNotEmpty();
            seen.clear();
            commit(sink, 23, "a");
            assertThat(seen).isEmpty();
        }
        assertThat(ids(storage)).isEqualTo(range(0, 24));
    }

    @Test
    void noticesAnOverwriteWithOtherTypes() throws IOException {
        AtomicInteger turns = new AtomicInteger(Integer.MIN_VALUE);
        Storage racing = new HookedStorage(storage, (operation, key, done) -> {
            if (operation.equals("lock") && key.endsWith("commit.lock") && turns.incrementAndGet() == 1) {
                byK(storage, SaveMode.OVERWRITE).writeAll(Narrow.class, List.of(new Narrow(7, "a")));
            }
        });
        RecordSink<Row> sink = onRequest(racing);
        commit(sink, 0, "a");
        turns.set(0);
        sink.write(new Row(1, "a"));
        assertThatIOException().isThrownBy(sink::close).withCauseInstanceOf(CommitConflictException.class);
        assertThat(Fixtures.read(storage)).containsExactly(List.of(7, "a"));
    }

    @Test
    void keepsLaterFilesAsPrivateAsTheDataset(@TempDir Path folder) throws IOException {
        Storage local = Storage.of(folder);
        assumeTrue(local.hasPermissions());
        String old = byK(local, SaveMode.APPEND)
                .writeAll(Row.class, rows(0, 1, "a"))
                .get(0)
                .name();
        Files.setPosixFilePermissions(Path.of(old), PosixFilePermissions.fromString("rw-------"));
        try (RecordSink<Row> sink = onRequest(local)) {
            for (String partition : List.of("a", "a", "b", "c", "a")) {
                commit(sink, 1, partition);
            }
        }
        for (DataFile file : Fixtures.files(local)) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(file.key()))))
                    .isEqualTo("rw-------");
        }
    }
}
