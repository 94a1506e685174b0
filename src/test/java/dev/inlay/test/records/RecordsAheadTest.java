package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.record.ObjectModel;
import dev.inlay.record.RecordMapper;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordsAheadTest {
    private static final List<Long> IDS = LongStream.range(0, 50_000).boxed().toList();
    private static final ReadOptions THREADS = ReadOptions.defaults().withThreads(4);
    private static final int BATCH_ROWS = 4096;

    @TempDir
    static Path folder;

    /** Tells {@code onMap} of each id that it maps. */
    private record Ids(boolean makesPlainData, LongConsumer onMap)
            implements ObjectModel<Long>, ObjectModel.Binding<Long> {
        @Override
        public Schema schema() {
            return Schema.of(Field.required("id", Type.int64()));
        }

        @Override
        public void appendValues(Long id, BatchBuilder builder) {
            builder.column(0).appendLong(id);
        }

        @Override
        public Binding<Long> bind(Schema schema, Footers footers) {
            return this;
        }

        @Override
        public List<ColumnPath> columns() {
            return List.of(ColumnPath.of("id"));
        }

        @Override
        public RecordMapper<Long> mapper(Schema selected) {
            return (batch, from, to, firstRow) -> {
                long[] ids = Arrays.copyOfRange(((LongVector) batch.column(0)).array(), from, to);
                assertThat(ids[0]).isEqualTo(firstRow + from);
                Arrays.stream(ids).forEach(onMap);
                return Arrays.stream(ids).boxed().toList();
            };
        }
    }

    @BeforeAll
    static void write() throws IOException {
        ParquetWriter.to(folder.resolve("ids.parquet")).writeAll(new Ids(false, id -> {}), IDS);
    }

    private static void read(ReadOptions options, Ids model, Consumer<Stream<Long>> use) throws IOException {
        try (ParquetReader reader = ParquetReader.open(folder.resolve("ids.parquet"), options);
                Stream<Long> ids = reader.scan().records(model)) {
            use.accept(ids);
        }
    }

    @Test
    void mapsTheRestOfOneBatchWhileTheConsumerIsBusy() throws IOException {
        AtomicLong mapped = new AtomicLong();
        CompletableFuture<Thread> helper = new CompletableFuture<>();
        List<Long> seen = new ArrayList<>();
        Ids model = new Ids(true, id -> {
            mapped.incrementAndGet();
            if (id == 4 * BATCH_ROWS - 1) {
                helper.complete(Thread.currentThread());
            }
        });
        read(
                THREADS,
                model,
                ids -> ids.forEach(id -> {
                    if (id == 3 * BATCH_ROWS) {
                        helper.orTimeout(1, TimeUnit.MINUTES).join();
                    }
                    assertThat(mapped.get()).isLessThanOrEqualTo(id + BATCH_ROWS);
                    seen.add(id);
                }));
        assertThat(seen).isEqualTo(IDS);
        assertThat(mapped).hasValue(IDS.size());
    }

    @Test
    void throwsAFailureInItsTurn() {
        IllegalStateException failure = new IllegalStateException();
        Ids model = new Ids(true, id -> {
            if (id >= 60 * 512) {
                throw failure;
            }
        });
        List<Long> seen = new ArrayList<>();
        assertThatThrownBy(() -> read(THREADS, model, ids -> ids.forEach(seen::add)))
                .isSameAs(failure);
        assertThat(seen).isEqualTo(IDS.subList(0, 60 * 512));
    }

    @Test
    void goesOnAfterAFailureThatDoesNotRecur() throws IOException {
        AtomicLong tries = new AtomicLong();
        Ids model = new Ids(true, id -> {
            if (id == 20_000 && tries.getAndIncrement() == 0) {
                throw new OutOfMemoryError();
            }
        });
        read(THREADS, model, ids -> assertThat(ids.toList()).isEqualTo(IDS));
        assertThat(tries).hasValue(2);
    }

    @Test
    void mapsNothingAheadForTheFirstRow() throws IOException {
        AtomicLong mapped = new AtomicLong();
        read(
                THREADS,
                new Ids(true, id -> mapped.incrementAndGet()),
                ids -> assertThat(ids.findFirst()).hasValue(0L));
        assertThat(mapped).hasValue(512);
    }

    @Test
    void leavesAllToTheCallerWithoutPlainDataThreadsOrMemory() throws IOException {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        LongConsumer note = id -> threads.add(Thread.currentThread());
        Consumer<Stream<Long>> all = ids -> assertThat(ids.toList()).isEqualTo(IDS);
        read(THREADS, new Ids(false, note), all);
        read(THREADS.withThreads(1), new Ids(true, note), all);
        read(THREADS.withExecutor(neverRun -> {}), new Ids(true, note), all);
        read(THREADS.withMemoryBudget(MemoryBudget.ofBytes(3 << 20)), new Ids(true, note), all);
        assertThat(threads).containsExactly(Thread.currentThread());
    }
}
