package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.files;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.read;
import static dev.inlay.dataset.Fixtures.row;
import static dev.inlay.dataset.Fixtures.rows;
import static dev.inlay.dataset.Fixtures.schema;
import static dev.inlay.dataset.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.Storage;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.RecordWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitioningTest {
    private final Storage storage = Storage.inMemory();

    @TempDir
    Path temp;

    private List<String> folders() throws IOException {
        return files(storage).stream()
                .map(file -> file.key().substring(0, file.key().lastIndexOf('/')))
                .toList();
    }

    static Stream<Arguments> typedValues() {
        return Stream.of(
                Arguments.of(Type.string(), "7", "7"),
                Arguments.of(Type.string(), "2024-03-01", "2024-03-01"),
                Arguments.of(Type.string(), "", ""),
                Arguments.of(Type.string(), "null", "%6Eull"),
                Arguments.of(Type.string(), "../a\\b=c%41:\n.", "..%2Fa%5Cb%3Dc%2541%3A%0A%2E"),
                Arguments.of(Type.string(), "a+b 東京", "a+b 東京"),
                Arguments.of(Type.bool(), true, "true"),
                Arguments.of(Type.int64(), 7L, "7"),
                Arguments.of(Type.integer(8, true), -128, "-128"),
                Arguments.of(Type.integer(64, false), new BigInteger("18446744073709551615"), "18446744073709551615"),
                Arguments.of(Type.float32(), 0.1f, "0.1"),
                Arguments.of(Type.float64(), -0.0, "-0.0"),
                Arguments.of(Type.float64(), Double.NaN, "NaN"),
                Arguments.of(Type.decimal(12, 8), new BigDecimal("0.00000010"), "0.00000010"),
                Arguments.of(Type.decimal(30, 2), new BigDecimal("-1.50"), "-1.50"),
                Arguments.of(Type.date(), LocalDate.of(-1, 12, 31), "-0001-12-31"),
                Arguments.of(Type.time(TimeUnit.MILLIS), LocalTime.NOON, "12%3A00%3A00"),
                Arguments.of(Type.timestamp(TimeUnit.MICROS), Instant.ofEpochMilli(-1), "1969-12-31 23%3A59%3A59.999Z"),
                Arguments.of(
                        Type.localTimestamp(TimeUnit.NANOS),
                        LocalDateTime.of(2024, 3, 1, 0, 0),
                        "2024-03-01 00%3A00%3A00"),
                Arguments.of(Type.uuid(), new UUID(-1, 1), "ffffffff-ffff-ffff-0000-000000000001"));
    }

    @ParameterizedTest
    @MethodSource("typedValues")
    void aValueComesBackInItsOwnType(Type type, Object value, String name) throws IOException {
        Schema schema = Schema.of(
                Field.required("id", Type.int64()), Field.optional("k", type).withId(4));
        List<List<Object>> written = List.of(row(1L, value), row(2L, null), row(3L, value));
        write(byK(storage, SaveMode.APPEND), schema, written);
        assertThat(folders()).containsExactlyInAnyOrder("k=" + name, "k=__HIVE_DEFAULT_PARTITION__");
        assertThat(Dataset.open(storage).schema()).isEqualTo(schema);
        assertThat(read(storage)).containsExactlyInAnyOrderElementsOf(written);
    }

    @Property(seed = "5", tries = 100)
    void anyTextSurvivesAsAColumnsNameAndAsItsValue(@ForAll @StringLength(max = 12) String text) throws IOException {
        Storage fresh = Storage.inMemory();
        Schema schema = Schema.of(Field.required("id", Type.int64()), Field.required("_" + text, Type.string()));
        write(
                DatasetWriter.to(fresh).partitionBy(ColumnPath.of("_" + text).toString()),
                schema,
                List.of(row(1L, text)));
        assertThat(Dataset.open(fresh).schema()).isEqualTo(schema);
        assertThat(read(fresh)).containsExactly(row(1L, text));
    }

    @Test
    void aFolderNameEscapesWhatAPathOrAReaderWouldTakeForSomethingElse() throws IOException {
        byK(storage, SaveMode.APPEND).writeAll(Row.class, rows(0, 3, "/\\=%:\n\u007f", "", "NULL"));

        assertThat(files(storage))
                .map(file -> file.key().substring(0, file.key().indexOf('/')))
                .containsExactlyInAnyOrder("k=%2F%5C%3D%25%3A%0A%7F", "k=", "k=%4EULL");
        assertThat(ids(Dataset.open(storage).scan().where("k IS NULL"))).isEmpty();
    }

    @Test
    void aValueThatNoFolderCanHoldIsRefusedByTheCallThatGaveIt() throws IOException {
        try (RecordWriter<Row> out = byK(storage, SaveMode.APPEND).records(Row.class)) {
            out.write(new Row(1, "a"));
            for (String value : List.of("__HIVE_DEFAULT_PARTITION__", "x".repeat(254), "/".repeat(85))) {
                assertThatThrownBy(() -> out.write(new Row(2, value)))
                        .isInstanceOf(InvalidValueException.class)
                        .hasMessageContaining("Partition column 'k'");
            }
            out.write(new Row(3, "x".repeat(253)));
            out.commit();
        }
        assertThat(ids(storage)).containsExactly(1L, 3L);
    }

    @Test
    void periodsCountInUtcAndKeepTheirColumn() throws IOException {
        Schema schema =
                Schema.of(Field.optional("t", Type.timestamp(TimeUnit.MICROS)), Field.required("d", Type.date()));
        Instant late = Instant.parse("1969-12-31T23:59:59Z");
        LocalDate leap = LocalDate.of(2024, 2, 29);
        write(
                DatasetWriter.to(storage).partitionBy("year(d)", "MONTH(t)", "day(t)"),
                schema,
                List.of(row(late, leap), row(null, leap)));
        assertThat(folders().get(0)).isEqualTo("d_year=2024/t_month=1969-12/t_day=1969-12-31");
        assertThat(read(storage))
                .containsExactly(
                        row(late, leap, 2024, "1969-12", LocalDate.of(1969, 12, 31)),
                        row(null, leap, 2024, null, null));
    }

    @ParameterizedTest
    @CsvSource({
        "kk,No column",
        "b,cannot hold",
        "s.x,top-level",
        "year(k),takes a date",
        "k k,named twice",
        "day(d),as a column already is"
    })
    void aBadKeyIsRefusedBeforeAnythingIsTouched(String keys, String message) throws IOException {
        Schema schema = schema("required int32 k; required binary b; required group s { required int32 x; }"
                + " required int32 d (DATE); required int32 d_day;");
        assertThatThrownBy(() -> DatasetWriter.to(storage)
                        .partitionBy(keys.split(" ", 0))
                        .batches(schema))
                .isInstanceOf(SchemaException.class)
                .message()
                .containsIgnoringCase(message);
        assertThat(keys(storage)).isEmpty();
    }

    @Test
    void tooManyPartitionsStopTheWriteAndNameTheColumn() throws IOException {
        record Reading(String site, long sensor, double value) {}
        List<Reading> readings = LongStream.range(0, 10_001)
                .mapToObj(i -> new Reading("s" + i % 2, i / 2, i))
                .toList();
        assertThatThrownBy(() ->
                        DatasetWriter.to(storage).partitionBy("site", "sensor").writeAll(Reading.class, readings))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContainingAll("10000 partitions", "'sensor'", "maxPartitions");
        assertThat(keys(storage)).isEmpty();
        DatasetWriter.to(storage)
                .partitionBy("site", "sensor")
                .maxPartitions(10_001)
                .writeAll(Reading.class, readings);
        assertThat(keys(storage)).hasSize(10_002);
    }

    /** Tracks the most files that were open, and the most memory that was booked, whenever one was written to. */
    private Storage watching(MemoryBudget budget, AtomicInteger mostOpen, AtomicLong mostUsed) {
        AtomicInteger open = new AtomicInteger();
        return new HookedStorage(storage, (operation, key, done) -> {
            boolean opens = List.of("stage", "create").contains(operation);
            mostOpen.accumulateAndGet(
                    open.addAndGet(opens ? 1 : operation.equals("commit") && done ? -1 : 0), Math::max);
            mostUsed.accumulateAndGet(budget.used(), Math::max);
        });
    }

    @Test
    void unsortedRowsOverThousandsOfPartitionsMakeOneFileEachWithinTheBudget() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(2 << 20);
        AtomicInteger mostOpen = new AtomicInteger();
        AtomicLong mostUsed = new AtomicLong();
        String[] names = IntStream.range(0, 2000).mapToObj(i -> "p" + i).toArray(String[]::new);
        DatasetWriter writer = DatasetWriter.to(
                        watching(budget, mostOpen, mostUsed),
                        WriteOptions.defaults().withMemoryBudget(budget).withThreads(2))
                .partitionBy("k");
        List<Row> written = rows(0, 300_000, names);
        assertThatThrownBy(() -> writer.spillTo(temp.resolve("absent")).writeAll(Row.class, written))
                .hasMessageContaining("could not be spilled");
        writer.spillTo(temp).writeAll(Row.class, written);

        assertThat(files(storage)).hasSize(2000);
        assertThat(mostOpen.get()).isBetween(1, 2);
        assertThat(mostUsed.get()).isBetween(1L, budget.limit());
        assertThat(budget.used()).isZero();
        assertThat(temp).isEmptyDirectory();
        try (Dataset dataset = Dataset.open(storage);
                Stream<Row> back = dataset.scan().records(Row.class)) {
            assertThat(back.toList()
                            .equals(written.stream()
                                    .sorted(Comparator.comparing(row -> row.k() + "/"))
                                    .toList()))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 40})
    void fewPartitionsAreWrittenAsRowsComeAndKeepOneFileEachIfMoreTurnUp(int later) throws IOException {
        record Wide(long id, int k, String text) {}
        MemoryBudget budget = MemoryBudget.ofBytes(1 << 30);
        AtomicInteger mostOpen = new AtomicInteger();
        String text = "x".repeat(5000);
        try (RecordWriter<Wide> out = DatasetWriter.to(
                        watching(budget, mostOpen, new AtomicLong()),
                        WriteOptions.defaults().withMemoryBudget(budget))
                .partitionBy("k")
                .records(Wide.class)) {
            for (int id = 0; id < 10_000; id++) {
                out.write(new Wide(id, id % (id < 5000 ? 3 : later), text));
            }
            assertThat(mostOpen.get()).isEqualTo(3);
            out.commit();
        }
        assertThat(files(storage)).hasSize(later);
        assertThat(ids(Dataset.open(storage).scan().where("k = 1"))).isSorted();
        assertThat(ids(storage)).isEqualTo(range(0, 10_000));
        assertThat(budget.used()).isZero();
    }

    @Test
    void aPartitionThatFillsTheBufferIsWrittenBeforeTheCommitInOrder() throws IOException {
        record Wide(long id, int k, String text) {}
        MemoryBudget budget = MemoryBudget.ofBytes(48 << 20);
        AtomicInteger mostOpen = new AtomicInteger();
        String text = "x".repeat(5000);
        try (RecordWriter<Wide> out = DatasetWriter.to(
                        watching(budget, mostOpen, new AtomicLong()),
                        WriteOptions.defaults().withMemoryBudget(budget))
                .partitionBy("k")
                .records(Wide.class)) {
            for (int id = 0; id < 12_000; id++) {
                out.write(new Wide(id, id % 4 == 0 ? 1 : 0, text));
            }
            assertThat(mostOpen.get()).isEqualTo(1);
            out.commit();
        }
        assertThat(folders()).containsExactly("k=0", "k=1");
        assertThat(ids(Dataset.open(storage).scan().where("k = 0")))
                .hasSize(9000)
                .isSorted();
        assertThat(ids(storage)).isEqualTo(range(0, 12_000));
    }

    @ParameterizedTest
    @ValueSource(longs = {8 << 20, 1 << 30})
    void textSurvivesWhetherItHasFewValuesOrComesToHaveMany(long bytes) throws IOException {
        record Tagged(long id, String few, String many, String k) {}
        List<Tagged> written = LongStream.range(0, 200_000)
                .mapToObj(id -> new Tagged(
                        id,
                        id % 9 == 0 ? null : "f" + id % (1 + id / 999),
                        "m" + (id < 140_000 ? id % 5 : id),
                        id % 3 == 0 ? null : ""))
                .toList();
        DatasetWriter.to(storage, WriteOptions.defaults().withMemoryBudget(MemoryBudget.ofBytes(bytes)))
                .partitionBy("k")
                .writeAll(Tagged.class, written);
        Storage copy = Storage.inMemory();
        try (Dataset first = Dataset.open(storage);
                BatchWriter out = DatasetWriter.to(copy).partitionBy("few").batches(first.schema())) {
            for (Batch withDictionaries : first.scan().batches()) {
                out.write(withDictionaries);
            }
            out.commit();
        }
        try (Stream<Tagged> back = Dataset.open(copy).scan().records(Tagged.class)) {
            assertThat(back.sorted(Comparator.comparing(Tagged::id)).toList().equals(written))
                    .isTrue();
        }
    }

    @Test
    void aFailureToForceEarlyFilesToDiskFailsTheCommit() throws IOException {
        AtomicInteger syncs = new AtomicInteger();
        Storage lossy = new HookedStorage(storage, (operation, key, done) -> {
            if (operation.equals("sync") && syncs.incrementAndGet() == 1) {
                throw new IOException("lost write");
            }
        });
        Schema schema = schema("required int64 id;");
        try (BatchWriter out = DatasetWriter.to(lossy).maxRowsPerFile(1_100_000).batches(schema)) {
            out.write(Batch.of(
                    schema, LongVector.of(new Random(1).longs(1_100_000).toArray())));
            assertThatThrownBy(out::commit).hasMessage("lost write");
        }
        assertThat(keys(storage)).isEmpty();
    }

    @Test
    void filesEndAtTheMostRows() throws IOException {
        DatasetWriter.to(storage).maxRowsPerFile(1000).writeAll(Row.class, rows(0, 11_000, "a"));
        assertThat(files(storage))
                .hasSize(11)
                .allSatisfy(file -> assertThat(file.metadata().rowCount()).isEqualTo(1000));
        assertThat(ids(Dataset.open(storage).scan())).isEqualTo(range(0, 11_000));
    }

    @Test
    void filesEndNearTheTargetSizeAlsoWithinOneBatch() throws IOException {
        Schema schema = schema("required int64 id;");
        long[] values = new Random(1).longs(100_000).toArray();
        try (BatchWriter out = DatasetWriter.to(storage).targetFileSize(100_000).batches(schema)) {
            out.write(Batch.of(schema, LongVector.of(values)));
            out.commit();
        }
        List<DataFile> files = files(storage);
        assertThat(files.subList(0, files.size() - 1))
                .hasSizeGreaterThan(5)
                .allSatisfy(file -> assertThat(file.size()).isBetween(85_000L, 130_000L));
        assertThat(ids(Dataset.open(storage).scan()))
                .isEqualTo(LongStream.of(values).boxed().toList());
    }
}
