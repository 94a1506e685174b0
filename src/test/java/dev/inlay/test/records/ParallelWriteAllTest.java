package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.inlay.InvalidValueException;
import dev.inlay.MemoryBudget;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.io.Storage;
import dev.inlay.record.ObjectModel;
import dev.inlay.record.RecordType;
import dev.inlay.record.Required;
import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RecordWriter;
import dev.inlay.writer.SortKey;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WriteTarget;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** {@code writeAll} with many threads writes what one thread would, and leaves the application's code to the caller. */
class ParallelWriteAllTest {
    private static final int ROWS = 20_000;
    private static final ThreadLocal<String> TENANT = ThreadLocal.withInitial(() -> "none");

    private final MemoryBudget budget = MemoryBudget.ofBytes(1 << 30);

    private final WriteOptions eager = options(task -> new Thread(task).start());

    /** No helper ever comes, so whatever is left to one is done as late as can be. */
    private final WriteOptions late = options(task -> {});

    record Item(String name, double price) {}

    record Order(long id, @Required String shop, Optional<String> note, List<Item> items, Map<String, Long> counts) {
        static Order of(int id, String shop, int noteLength) {
            List<Item> items = IntStream.range(0, id % 4)
                    .mapToObj(i -> new Item("item " + i, id))
                    .toList();
            Optional<String> note = id % 7 == 0 ? Optional.empty() : Optional.of("n".repeat(noteLength));
            return new Order(id, shop, note, items, Map.of("c", (long) id));
        }

        static Order of(int id) {
            return of(id, "shop" + id % 3, 5);
        }
    }

    record Numbers(List<Integer> values) {}

    record Copying(List<Integer> values) {
        @Override
        public List<Integer> values() {
            return List.copyOf(values);
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Bytes(byte[] value) {}

    record Tenanted(String name) {
        @Override
        public String name() {
            return TENANT.get() + name;
        }
    }

    public static class Bean {
        private int id;

        public int getId() {
            return id;
        }

        public void setId(int id) {
            this.id = id;
        }
    }

    private WriteOptions options(Executor executor) {
        return WriteOptions.defaults().withThreads(8).withExecutor(executor).withMemoryBudget(budget);
    }

    @AfterEach
    void nothingStaysBooked() {
        assertThat(budget.used()).isZero();
    }

    @Test
    void immutableRecordsMayWaitForOtherThreadsAndPlainOnesAreKnown() throws IOException {
        Watched<Order> orders = new Watched<>(RecordType.of(Order.class));
        ParquetWriter.to(OutputStream.nullOutputStream(), late)
                .writeAll(orders, stream(i -> orders.fetched(Order.of(i))));
        assertThat(orders.mostWaiting).isGreaterThan(4096);

        RecordType<Bean> beans = RecordType.of(Bean.class);
        assertThat(beans.isPlainData(new Bean())).isTrue();
        assertThat(beans.isPlainData(new Bean() {})).isFalse();
        assertThat(beans.immutableBytes(new Bean())).isEqualTo(-1);
        assertThat(RecordType.of(Numbers.class).isPlainData(new Numbers(new ArrayList<>())))
                .isTrue();
        assertThat(RecordType.of(Item.class).immutableBytes(new Item("x".repeat(1000), 1)))
                .isBetween(1000L, 3000L);
    }

    @Test
    void rowsOfAnySizeGiveTheSameBytes() throws IOException {
        // The rows grow from a size that fills a batch by count to sizes that fill it by bytes, and shrink again.
        IntFunction<Order> orders = i -> Order.of(i, "s", i < 9000 || i > 13_000 ? 5 : i % 1000 == 1 ? 300_000 : 1500);
        byte[] expected = oneByOne(RecordType.of(Order.class), orders);
        for (WriteOptions options : List.of(eager, late)) {
            assertThat(bytes(options, out -> out.writeAll(Order.class, stream(orders))))
                    .isEqualTo(expected);
            assertThat(bytes(
                            options,
                            out -> out.writeAll(Order.class, stream(orders).toList())))
                    .isEqualTo(expected);
        }
    }

    @Test
    void objectsThatTheSourceReusesOrChangesAreWrittenAsTheyWere() throws IOException {
        Bean bean = new Bean();
        assertWrittenAsFetched(RecordType.of(Bean.class), i -> {
            bean.setId(i);
            return bean;
        });
        byte[] bytes = new byte[1];
        assertWrittenAsFetched(RecordType.of(Bytes.class), i -> {
            bytes[0] = (byte) i;
            return new Bytes(bytes);
        });
        List<Integer> values = new ArrayList<>(List.of(0));
        IntFunction<List<Integer>> reused = i -> {
            values.set(0, i);
            return values;
        };
        assertWrittenAsFetched(
                RecordType.of(Numbers.class), i -> new Numbers(i < 10_000 ? List.of(i) : reused.apply(i)));
        assertWrittenAsFetched(
                RecordType.of(Numbers.class), i -> new Numbers(Collections.unmodifiableList(reused.apply(i))));
        assertWrittenAsFetched(RecordType.of(Copying.class), i -> new Copying(reused.apply(i)));
    }

    private <T> void assertWrittenAsFetched(ObjectModel<T> model, IntFunction<T> objects) throws IOException {
        byte[] expected = oneByOne(model, objects);
        assertThat(bytes(late, out -> out.writeAll(model, stream(objects)))).isEqualTo(expected);
        assertThat(bytes(late, out -> out.writeAll(model, Collections.unmodifiableList(lazy(ROWS, objects)))))
                .isEqualTo(expected);
    }

    @Test
    void theApplicationsCodeRunsOnlyOnTheCallingThreadAndOnce() throws IOException {
        List<Integer> loaded = Collections.synchronizedList(new ArrayList<>());
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        List<Numbers> rows = stream(i -> new Numbers(
                        i < 10_000
                                ? List.of(i)
                                : lazy(1, any -> {
                                    threads.add(Thread.currentThread());
                                    loaded.add(i);
                                    return i;
                                })))
                .toList();
        bytes(eager, out -> out.writeAll(Numbers.class, rows));
        assertThat(threads).containsExactly(Thread.currentThread());
        assertThat(loaded).isEqualTo(IntStream.range(10_000, ROWS).boxed().toList());

        assertThat(RecordType.of(Tenanted.class).isPlainData(new Tenanted("a"))).isFalse();
        RecordType<Order> converted =
                RecordType.of(Order.class).with(Item.class, String.class, Item::name, name -> new Item(name, 0));
        assertThat(converted.isPlainData(Order.of(1))).isFalse();
        assertThat(converted.immutableBytes(Order.of(1))).isEqualTo(-1);
    }

    @Test
    void theFirstInvalidRecordGivesTheErrorThatOneThreadGives() {
        Function<WriteOptions, WriteTarget> file =
                options -> ParquetWriter.to(OutputStream.nullOutputStream(), options);
        assertSameError(file, i -> i % 9001 == 9000 ? Order.of(i, null, 1) : Order.of(i), "Record 9000");
        assertSameError(file, i -> i == 12_345 ? null : Order.of(i), "Record 12345");
        Storage storage = Storage.inMemory();
        assertSameError(
                options -> DatasetWriter.to(storage, options).partitionBy("shop"),
                i -> i == 9000 ? Order.of(i, "x".repeat(300), 1) : i == 9001 ? Order.of(i, null, 1) : Order.of(i),
                "Record 9000");
        for (int noteLength : new int[] {5, 900}) {
            assertSameError(
                    options -> file.apply(options.withSortOrder(List.of(SortKey.ascending("id")))),
                    i -> Order.of(i == 9000 ? 1 : i, "s", noteLength + i % 50),
                    "row 9000 of the file");
        }
    }

    private void assertSameError(Function<WriteOptions, WriteTarget> target, IntFunction<Order> orders, String place) {
        Throwable expected =
                catchThrowable(() -> target.apply(late.withThreads(1)).writeAll(Order.class, stream(orders)));
        assertThat(expected).isInstanceOf(InvalidValueException.class).hasMessageContaining(place);
        assertThat(catchThrowable(() ->
                        target.apply(eager).writeAll(Order.class, stream(orders).toList())))
                .hasSameClassAs(expected)
                .hasMessage(expected.getMessage());
        assertThat(catchThrowable(() -> target.apply(late).writeAll(Order.class, stream(orders))))
                .hasSameClassAs(expected)
                .hasMessage(expected.getMessage());
    }

    @Test
    void aFailureOfTheSourceComesOutUnchangedUnlessAnInvalidRecordCameBefore() {
        IllegalStateException broken = new IllegalStateException("broken");
        IntFunction<Throwable> withInvalidAt = invalid -> catchThrowable(() -> bytes(
                late,
                out -> out.writeAll(Order.class, stream(i -> {
                    if (i == 15_000) {
                        throw broken;
                    }
                    return Order.of(i, i == invalid ? null : "s", 1);
                }))));

        assertThat(withInvalidAt.apply(-1)).isSameAs(broken);
        assertThat(withInvalidAt.apply(9000)).hasMessageContaining("Record 9000");
    }

    private static <T> Stream<T> stream(IntFunction<T> objects) {
        return IntStream.range(0, ROWS).mapToObj(objects);
    }

    private static <T> List<T> lazy(int size, IntFunction<T> elements) {
        return new AbstractList<>() {
            @Override
            public T get(int index) {
                return elements.apply(index);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    private interface Write {
        void to(ParquetWriter out) throws IOException;
    }

    private static byte[] bytes(WriteOptions options, Write write) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        write.to(ParquetWriter.to(file, options));
        return file.toByteArray();
    }

    private <T> byte[] oneByOne(ObjectModel<T> model, IntFunction<T> objects) throws IOException {
        return bytes(late.withThreads(1), target -> {
            try (RecordWriter<T> out = target.records(model)) {
                for (int i = 0; i < ROWS; i++) {
                    out.write(objects.apply(i));
                }
                out.commit();
            }
        });
    }

    /** Counts the objects that were fetched and are not yet appended, for a write that only the caller works on. */
    private static final class Watched<T> implements ObjectModel<T> {
        private final ObjectModel<T> model;
        private int waiting;
        int mostWaiting;

        Watched(ObjectModel<T> model) {
            this.model = model;
        }

        T fetched(T object) {
            mostWaiting = Math.max(mostWaiting, ++waiting);
            return object;
        }

        @Override
        public Schema schema() {
            return model.schema();
        }

        @Override
        public void appendValues(T object, BatchBuilder builder) {
            waiting--;
            model.appendValues(object, builder);
        }

        @Override
        public boolean isPlainData(T object) {
            return model.isPlainData(object);
        }

        @Override
        public long immutableBytes(T object) {
            return model.immutableBytes(object);
        }

        @Override
        public Binding<T> bind(Schema schema, Footers footers) throws IOException {
            return model.bind(schema, footers);
        }
    }
}
