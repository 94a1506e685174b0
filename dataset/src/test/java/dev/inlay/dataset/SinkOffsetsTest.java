package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.leftovers;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.rows;
import static dev.inlay.dataset.RecordSinkTest.NEVER;
import static dev.inlay.dataset.RecordSinkTest.onRequest;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.InvalidValueException;
import dev.inlay.LimitExceededException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.concurrent.IoThreads;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.CommitConflictException;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these tests a row's id is its offset. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SinkOffsetsTest {
    private final Storage storage = Storage.inMemory();

    private static void write(RecordSink.Source<Row> source, long... offsets) throws IOException {
        for (long offset : offsets) {
            source.write(new Row(offset, offset % 2 == 0 ? "a" : "b"), offset);
        }
    }

    private static Map<String, Long> stored(Storage target) throws IOException {
        try (RecordSink<Row> sink = onRequest(target)) {
            return sink.offsets();
        }
    }

    @Test
    void theOffsetStopsAtAGapAndAReplayRepeatsNoRow() throws IOException {
        try (RecordSink<Row> sink = onRequest(storage)) {
            write(sink.source("topic 1", 10), 11, 10, 14, 13);
        }
        assertThat(new String(Fixtures.bytes(storage, leftovers(storage).get(0)), UTF_8))
                .isEqualTo("inlay-offsets 1\n10-12,13-15 topic 1\nend\n");
        try (RecordSink<Row> sink = onRequest(storage)) {
            RecordSink.Source<Row> source = sink.source("topic 1", 0);
            assertThat(source.start()).isEqualTo(12);
            assertThat(source.write(new Row(13, "a"), 13)).isFalse();
            assertThatIllegalArgumentException().isThrownBy(() -> source.writeAll(rows(12, 14, "a"), 12, 14));
            write(source, 12, 14, 15);
            sink.commit();
            assertThat(sink.offsets()).isEqualTo(Map.of("topic 1", 16L));
        }
        assertThat(ids(storage)).isEqualTo(range(10, 16));
    }

    @Test
    void aRefusedCallTakesNeitherRowsNorOffsets() throws IOException {
        try (RecordSink<Row> sink = onRequest(storage)) {
            RecordSink.Source<Row> source = sink.source("s", 1);
            write(source, 1);
            List<Row> halfBad = List.of(new Row(2, "a"), new Row(3, "\ud800"));
            assertThatThrownBy(() -> source.writeAll(halfBad, 2, 4)).isInstanceOf(InvalidValueException.class);
            assertThatIllegalArgumentException().isThrownBy(() -> write(source, 1));
            assertThatIllegalArgumentException().isThrownBy(() -> write(source, 0));
            assertThatIllegalArgumentException().isThrownBy(() -> write(source, Long.MAX_VALUE));
            assertThatIllegalArgumentException().isThrownBy(() -> sink.source("a\nb", 0));
            sink.commit();
            assertThat(sink.offsets()).isEqualTo(Map.of("s", 2L));
            source.writeAll(rows(2, 4, "a"), 2, 4);
        }
        assertThat(ids(storage)).isEqualTo(range(1, 4));
    }

    @Test
    void skippedOffsetsAreCommittedWithoutAFile() throws IOException {
        List<Integer> files = new ArrayList<>();
        try (RecordSink<Row> sink = byK(storage, SaveMode.APPEND)
                .sink(Row.class, 1 << 20, NEVER, (written, offsets) -> files.add(written.size()))) {
            RecordSink.Source<Row> source = sink.source("s", 0);
            write(source, 0);
            for (int end = 2; end < 5; end++) {
                sink.commit();
                source.skip(end - 1, end);
            }
        }
        assertThat(files).containsExactly(1, 0, 0, 0);
        assertThat(stored(storage)).isEqualTo(Map.of("s", 4L));
    }

    @Test
    void gapsCannotFillTheHeap() throws IOException {
        try (RecordSink<Row> sink = onRequest(storage)) {
            RecordSink.Source<Row> source = sink.source("s", 0);
            assertThatThrownBy(() -> {
                        for (long offset = 1; offset < 1_000_000; offset += 2) {
                            source.skip(offset, offset + 1);
                        }
                    })
                    .isInstanceOf(LimitExceededException.class);
            sink.abort();
        }
    }

    @Test
    void offsetsOutlastCompactionAndTheHistory() throws IOException {
        try (RecordSink<Row> sink = onRequest(storage)) {
            for (int offset = 0; offset < 4; offset++) {
                write(sink.source("s", 0), offset);
                sink.commit();
            }
        }
        Compaction.of(storage).run();
        storage.delete(List.of("_SUCCESS"));
        assertThat(keys(storage)).hasSize(3);
        assertThat(stored(storage)).isEqualTo(Map.of("s", 4L));
    }

    @Test
    void sinksShareADatasetButNotASource() throws IOException {
        RecordSink<Row> rival = onRequest(storage);
        try (RecordSink<Row> one = onRequest(storage);
                RecordSink<Row> other = onRequest(storage)) {
            write(one.source("one", 0), 0);
            write(other.source("other", 1), 1);
            write(rival.source("one", 0), 0);
        }
        assertThatIOException().isThrownBy(rival::close).withCauseInstanceOf(CommitConflictException.class);
        assertThat(ids(storage)).containsExactly(0L, 1L);
        assertThat(stored(storage)).isEqualTo(Map.of("one", 1L, "other", 2L));
    }

    @Test
    void damagedOffsetsAreNeverTakenForNone() throws IOException {
        try (RecordSink<Row> sink = onRequest(storage)) {
            write(sink.source("s", 0), 0);
        }
        String key = leftovers(storage).get(0);
        for (String text : List.of("", "\n", "inlay-offsets 1\n0-1 s\n", "inlay-offsets 1\n1-0 s\nend\n")) {
            Fixtures.putText(storage, key, text);
            assertThatThrownBy(() -> onRequest(storage)).isInstanceOf(CorruptFileException.class);
        }
        Fixtures.putText(storage, key, "inlay-offsets 2\nend\n");
        assertThatThrownBy(() -> onRequest(storage)).isInstanceOf(UnsupportedFeatureException.class);
        assertThat(leftovers(storage)).containsExactly(key);
        assertThat(ids(storage)).containsExactly(0L);
    }

    @Test
    void threadsThatShareASourceStoreEachRowOnceAcrossCrashes() throws IOException {
        int total = 30_000;
        int runs = 0;
        for (long start = 0; start < total; runs++) {
            AtomicInteger commitsLeft = new AtomicInteger(2);
            HookedStorage dying = new HookedStorage(storage, (operation, key, done) -> {
                if (commitsLeft.get() == 0) {
                    throw new IOException("injected");
                }
            });
            try (RecordSink<Row> sink = byK(dying, SaveMode.APPEND)
                    .sink(Row.class, 8000, NEVER, (files, offsets) -> commitsLeft.decrementAndGet())) {
                RecordSink.Source<Row> source = sink.source("s", 0);
                AtomicLong next = new AtomicLong(source.start());
                IoThreads.upTo(4).forEach(4, thread -> {
                    for (long offset = next.getAndIncrement(); offset < total; offset = next.getAndIncrement()) {
                        write(source, offset);
                    }
                });
            } catch (IOException e) {
                assertThat(e).hasMessageContaining("injected");
            }
            dying.die();
            start = stored(storage).get("s");
            assertThat(ids(storage).subList(0, (int) start)).isEqualTo(range(0, start));
        }
        assertThat(runs).isGreaterThan(1);
        assertThat(ids(storage)).isEqualTo(range(0, total));
    }

    /** Each operation of opening, a first commit and a later one goes wrong in turn, before and after it takes effect. */
    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void rowsAndOffsetsAgreeAfterAFaultAtAnyStep(boolean local, boolean forGood, @TempDir Path folder)
            throws IOException {
        AtomicReference<String> fault = new AtomicReference<>("");
        int step = 0;
        while (fault.getAndSet(null) != null) {
            Storage disk = local ? Storage.of(folder.resolve("d" + step)) : new MemoryObjectStore();
            AtomicInteger left = new AtomicInteger(++step);
            HookedStorage faulty = new HookedStorage(disk, (operation, key, done) -> {
                if (operation.equals("unlock") && !forGood) {
                    // This storage would keep the lock, and the next commit would wait for it. Real ones let go.
                    return;
                }
                int count = left.decrementAndGet();
                if (count == 0 || (count < 0 && forGood)) {
                    fault.compareAndSet(null, (done ? "after " : "before ") + operation + " " + key);
                    throw new IOException("injected");
                }
            });
            AtomicLong heard = new AtomicLong();
            boolean failed = false;
            try (RecordSink<Row> sink = DatasetWriter.to(faulty)
                    .sink(Row.class, 1 << 20, NEVER, (files, offsets) -> heard.set(offsets.get("s")))) {
                write(sink.source("s", 0), 0, 1);
                sink.commit();
                write(sink.source("s", 0), 2, 3);
            } catch (IOException e) {
                failed = true;
            }
            faulty.die();
            assertThat(failed || heard.get() == 4).as(fault.get()).isTrue();

            List<Long> seen = ids(disk);
            Storage unsynced = new HookedStorage(disk, (operation, key, done) -> {});
            try (RecordSink<Row> sink = DatasetWriter.to(unsynced).sink(Row.class, 1 << 20, NEVER)) {
                RecordSink.Source<Row> source = sink.source("s", 0);
                assertThat(seen).as(fault.get()).isEqualTo(range(0, source.start()));
                assertThat(source.start()).as(fault.get()).isBetween(heard.get(), heard.get() + (forGood ? 2 : 0));
                source.writeAll(rows(source.start(), 5, "a"), source.start(), 5);
            }
            assertThat(ids(disk)).as(fault.get()).isEqualTo(range(0, 5));
            assertThat(leftovers(disk))
                    .as(fault.get())
                    .singleElement()
                    .asString()
                    .startsWith("_inlay_offsets/");
        }
        assertThat(step).isGreaterThan(100);
    }
}
