package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.files;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.read;
import static dev.inlay.dataset.Fixtures.row;
import static dev.inlay.dataset.Fixtures.rows;
import static dev.inlay.dataset.Fixtures.schema;
import static dev.inlay.dataset.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.Storage;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.SortingColumn;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.SortKey;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortingTest {
    /** A type, and some of its values from least to greatest. Values in one inner list are equal. */
    private record Domain(Type type, List<List<Object>> ascending) {
        static Domain of(Type type, Object... values) {
            return new Domain(
                    type,
                    Stream.of(values)
                            .map(value -> value instanceof Object[] equal ? List.of(equal) : List.of(value))
                            .toList());
        }
    }

    private static final String LONG = "the same long beginning ".repeat(3);
    private static final List<Domain> DOMAINS = List.of(
            Domain.of(Type.bool(), false, true),
            Domain.of(Type.int32(), Integer.MIN_VALUE, -1, 0, 1, 256, Integer.MAX_VALUE),
            Domain.of(Type.integer(32, false), 0L, 1L, 1L << 31, (1L << 32) - 1),
            Domain.of(Type.int64(), Long.MIN_VALUE, -1L, 0L, 1L << 32, Long.MAX_VALUE),
            Domain.of(Type.integer(64, false), BigInteger.ZERO, BigInteger.TEN, BigInteger.ONE.shiftLeft(63)),
            Domain.of(Type.float32(), Float.NEGATIVE_INFINITY, -1f, new Object[] {-0f, 0f}, 1f, Float.NaN),
            Domain.of(
                    Type.float64(),
                    -2d,
                    -Double.MIN_VALUE,
                    new Object[] {-0d, 0d},
                    Double.POSITIVE_INFINITY,
                    new Object[] {Double.NaN, Double.longBitsToDouble(-1)}),
            Domain.of(Type.decimal(9, 0), new BigDecimal(-5), BigDecimal.ZERO, BigDecimal.TEN),
            Domain.of(
                    Type.decimal(30, 0),
                    new BigDecimal(-300),
                    new BigDecimal(-1),
                    BigDecimal.ONE,
                    BigDecimal.TEN.pow(29)),
            Domain.of(
                    PrimitiveType.of(PhysicalType.BYTE_ARRAY, new LogicalType.Decimal(30, 0)),
                    new BigDecimal(-300),
                    new BigDecimal(-1),
                    new BigDecimal(127),
                    new BigDecimal(128)),
            Domain.of(Type.uuid(), new UUID(0, 1), new UUID(0, -1), new UUID(-1, 0)),
            Domain.of(Type.string(), "", "\0", "\0\0", "\1", "\2", "a", "a\0", "ab", LONG, LONG + "a", "\uFFFD", "😀"));

    private static final Schema PAYLOAD = schema("""
            optional group tags (LIST) { repeated group list { optional binary element (STRING); } }
            optional group counts (MAP) { repeated group key_value { required int32 key; optional boolean value; } }
            """);

    private final Storage storage = Storage.inMemory();

    @Property(seed = "11", tries = 60)
    void rowsComeOutInOrderAndOtherwiseAsTheyWentInWhateverIsSpilled(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<Field> fields = new ArrayList<>(List.of(Field.required("id", Type.int64())));
        fields.addAll(PAYLOAD.fields());
        List<Domain> domains = random.ints(1 + random.nextInt(3), 0, DOMAINS.size())
                .mapToObj(DOMAINS::get)
                .toList();
        List<SortKey> keys = new ArrayList<>();
        for (Domain domain : domains) {
            String name = "c" + keys.size();
            boolean nested = keys.size() == 1;
            Field value = new Field(nested ? "x" : name, domain.type(), !nested && random.nextBoolean(), null);
            fields.add(nested ? Field.optional(name, Type.struct(value)) : value);
            keys.add(new SortKey(
                    ColumnPath.parse(nested ? name + ".x" : name), random.nextBoolean(), random.nextBoolean()));
        }
        fields.add(Field.required("k", Type.int32()));

        int partitions = 1 + random.nextInt(3);
        List<List<Object>> written = new ArrayList<>();
        List<int[]> ranks = new ArrayList<>();
        for (long id = 0, count = random.nextInt(4000); id < count; id++) {
            List<Object> values = new ArrayList<>(row(
                    id,
                    id % 5 == 0 ? null : row("t" + id, null).subList(0, (int) (id % 3)),
                    id % 7 == 0 ? null : Map.of((int) id, id % 2 == 0)));
            int[] rank = new int[1 + keys.size()];
            rank[0] = random.nextInt(partitions);
            for (int key = 0; key < keys.size(); key++) {
                int place = random.nextInt(domains.get(key).ascending().size());
                List<Object> equal = domains.get(key).ascending().get(place);
                Object value = equal.get(random.nextInt(equal.size()));
                boolean isNull = fields.get(values.size()).nullable() && random.nextInt(5) == 0;
                values.add(isNull ? null : key == 1 ? Map.of("x", value) : value);
                rank[1 + key] = isNull
                        ? (keys.get(key).nullsFirst() ? -99 : 99)
                        : keys.get(key).descending() ? -place : place;
            }
            values.add(rank[0]);
            written.add(values);
            ranks.add(rank);
        }

        Storage fresh = Storage.inMemory();
        MemoryBudget budget = MemoryBudget.ofBytes(random.nextBoolean() ? 400_000 : 1 << 28);
        DatasetWriter writer = DatasetWriter.to(
                fresh, WriteOptions.defaults().withMemoryBudget(budget).withThreads(1 + random.nextInt(3)));
        write((partitions > 1 ? writer.partitionBy("k") : writer).sortBy(keys), Schema.of(fields), written);
        written.sort(Comparator.comparing(values -> ranks.get(((Long) values.get(0)).intValue()), Arrays::compare));
        assertThat(read(fresh)).isEqualTo(written);
        assertThat(budget.used()).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {400_000, 1 << 28})
    void manyRandomNumbersAreSortedInMemoryAndThroughSeveralMerges(long bytes) throws IOException {
        Schema schema = schema("required int64 id;");
        long[] values =
                new Random(2).longs(300_000).map(value -> value >> (value & 63)).toArray();
        WriteOptions options = WriteOptions.defaults().withMemoryBudget(MemoryBudget.ofBytes(bytes));
        try (BatchWriter out = DatasetWriter.to(storage, options).sortBy("id").batches(schema)) {
            out.write(Batch.of(schema, LongVector.of(values)));
            out.commit();
        }
        assertThat(ids(Dataset.open(storage).scan()).stream()
                        .mapToLong(id -> id)
                        .toArray())
                .isEqualTo(LongStream.of(values).sorted().toArray());
    }

    @Test
    void theFooterRecordsTheOrderWithoutThePartitionColumns() throws IOException {
        byK(storage, SaveMode.APPEND)
                .sortBy(List.of(SortKey.ascending("k"), SortKey.descending("id").withNullsFirst()))
                .writeAll(Row.class, rows(0, 4, "a"));
        assertThat(files(storage).get(0).metadata().rowGroups().get(0).sortingColumns())
                .containsExactly(new SortingColumn(0, true, true));
    }

    @Test
    void aListHasNoOrder() {
        assertThatThrownBy(() ->
                        DatasetWriter.to(storage).zOrderBy("tags", "counts").batches(PAYLOAD))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("'tags'");
    }

    @ParameterizedTest
    @ValueSource(longs = {400_000, 1 << 28})
    void zOrderLetsFiltersOnEitherColumnSkipMostFilesWhateverTheirRanges(long bytes) throws IOException {
        record Point(long id, String name, double x) {}
        Random random = new Random(3);
        List<Point> points = LongStream.range(0, 32_000)
                .mapToObj(id ->
                        new Point(id, "a long common prefix " + (100_000 + id), Math.exp(20 * random.nextDouble())))
                .toList();
        DatasetWriter.to(storage, WriteOptions.defaults().withMemoryBudget(MemoryBudget.ofBytes(bytes)))
                .zOrderBy("name", "x")
                .maxRowsPerFile(500)
                .writeAll(Point.class, points);
        assertThat(ids(storage)).isEqualTo(range(0, 32_000));
        FileMetadata footer = files(storage).get(0).metadata();
        assertThat(footer.keyValues()).containsEntry("inlay.zorder", "name,x");
        assertThat(footer.rowGroups().get(0).sortingColumns()).isEmpty();
        for (String filter : List.of("name = 'a long common prefix 126000'", "x BETWEEN 1000 AND 1010")) {
            AtomicInteger opened = new AtomicInteger();
            Dataset dataset = Dataset.open(new HookedStorage(
                    storage, (operation, key, done) -> opened.addAndGet(operation.equals("open") ? 1 : 0)));
            opened.set(0);
            assertThat(ids(dataset.scan().where(filter))).isNotEmpty();
            assertThat(opened.get()).as(filter).isBetween(1, 24);
        }
    }
}
