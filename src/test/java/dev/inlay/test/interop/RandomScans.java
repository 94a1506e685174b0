package dev.inlay.test.interop;

import static dev.inlay.filter.Filter.col;
import static dev.inlay.test.interop.Choices.pick;
import static dev.inlay.test.interop.Choices.size;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.filter.Filter;
import dev.inlay.filter.FilterColumn;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Column;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.ListType;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Values;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/** Checks that scans of a file under any options, projection, filter, offset, limit and take give the rows of a table. */
final class RandomScans {
    private final Random random;
    private final Table table;
    private final int rowCount;

    /** A filter, and the same test on a row of the table. */
    private record Condition(Filter filter, Predicate<Object> test) {}

    private RandomScans(Random random, Table table) {
        this.random = random;
        this.table = table;
        this.rowCount = table.rows().size();
    }

    /** One scan of everything, then {@code count} of parts. */
    static void check(Random random, byte[] file, Table table, int count) throws IOException {
        RandomScans scans = new RandomScans(random, table);
        scans.check(file, (scan, how) -> table.assertRows(Table.read(scan).rows(), how));
        for (int i = 0; i < count; i++) {
            scans.check(file, scans::checkPart);
        }
    }

    /** Random values in enough rows and columns for several threads to share a row group. */
    static Table largeTable(Random random) {
        Schema schema = Schema.of(
                Field.required("row", Type.int64()),
                Field.optional("text", Type.string()),
                Field.optional("price", Type.decimal(30, 2)),
                Field.required("ratio", Type.float64()),
                Field.optional("list", new ListType(Field.optional("element", Type.int64()))),
                Field.optional("struct", Type.struct(Field.optional("any", pick(random, RandomSchema.PRIMITIVES)))));
        return Table.random(random, schema, 70_000);
    }

    /** Scans for a few rows from all over the file, which are quick to check however large the table is. */
    static void checkScattered(Random random, byte[] file, Table table) throws IOException {
        try (ParquetReader reader = ParquetReader.open(ByteBuffer.wrap(file))) {
            assertThat(reader.metadata().rowGroups().get(0).chunks().stream()
                            .mapToLong(chunk -> chunk.uncompressedSize())
                            .sum())
                    .as("the bytes of a row group")
                    .isGreaterThan(2 << 20);
        }
        List<Long> numbers = random.longs(size(random, 3000), 0, table.rows().size())
                .distinct()
                .sorted()
                .boxed()
                .toList();
        Table expected = new Table(
                table.schema(),
                numbers.stream().map(row -> table.rows().get(row.intValue())).toList());
        new RandomScans(random, table).check(file, (scan, how) -> {
            expected.assertRows(Table.read(scan.where(col("row").in(numbers))).rows(), how);
            long[] positions = numbers.stream().mapToLong(row -> row).toArray();
            expected.assertRows(Table.read(scan.take(positions)).rows(), how + ", take");
        });
    }

    private interface Check {
        void of(Scan scan, String how) throws IOException;
    }

    private void check(byte[] file, Check check) throws IOException {
        int threads = random.nextInt(1, 5);
        int batchRows = pick(random, List.of(8192, (1 + rowCount / 1000) * size(random, 300)));
        ReadOptions options = ReadOptions.defaults()
                .withThreads(threads)
                .withBatchRows(batchRows)
                .withPruning(random.nextInt(5) > 0);
        try (ParquetReader reader = ParquetReader.open(ByteBuffer.wrap(file), options)) {
            check.of(reader.scan(), threads + " threads, batches of " + batchRows);
        }
    }

    private void checkPart(Scan scan, String how) throws IOException {
        List<?> rows = table.rows();
        for (int i = rowCount == 0 ? 0 : pick(random, List.of(0, 1, 1, 1, 2)); i > 0; i--) {
            Condition condition = random.nextInt(3) == 0 ? onAnyColumn() : onRowNumber();
            scan = scan.where(condition.filter());
            rows = rows.stream().filter(condition.test()).toList();
            how += String.format(", where %.200s", condition.filter());
        }
        if (random.nextInt(3) == 0) {
            int offset = random.nextInt(rows.size() + 1);
            scan = scan.offset(offset);
            rows = rows.subList(offset, rows.size());
            how += ", offset " + offset;
        }
        if (random.nextInt(4) == 0) {
            int limit = random.nextInt(rows.size() + 1);
            scan = scan.limit(limit);
            rows = rows.subList(0, limit);
            how += ", limit " + limit;
        }
        if (!rows.isEmpty() && random.nextInt(3) == 0) {
            long[] positions =
                    random.longs(size(random, 2 * rows.size()), 0, rows.size()).toArray();
            if (random.nextBoolean()) {
                Arrays.sort(positions);
            }
            List<?> before = rows;
            scan = scan.take(positions);
            rows = Arrays.stream(positions)
                    .mapToObj(row -> before.get((int) row))
                    .toList();
            how += String.format(", take %.200s", Arrays.toString(positions));
        }
        List<ColumnPath> paths = table.schema().columns().stream()
                .map(Column::path)
                .filter(path -> random.nextInt(3) > 0)
                .toList();
        Table actual = Table.read(paths.isEmpty() ? scan : scan.select(paths));
        assertThat(actual.schema().columns()).extracting(Column::path).containsAll(paths);
        List<?> expected = rows.stream()
                .map(row -> project(row, table.type(), actual.type()))
                .toList();
        new Table(actual.schema(), expected).assertRows(actual.rows(), how);
        assertThat(scan.count()).as(how).isEqualTo(rows.size());
    }

    private Condition onRowNumber() {
        long from = random.nextInt(rowCount);
        long to = from + size(random, rowCount);
        Set<Long> some = new TreeSet<>();
        random.longs(size(random, rowCount), 0, rowCount).forEach(some::add);
        return switch (random.nextInt(6)) {
            case 0 -> onRowNumber(col("row").between(from, to), row -> row >= from && row <= to);
            case 1 -> onRowNumber(col("row").lt(from).or(col("row").gt(to)), row -> row < from || row > to);
            case 2 -> onRowNumber(col("row").eq(rowCount - 1), row -> row == rowCount - 1);
            case 3 -> onRowNumber(col("row").notIn(some), row -> !some.contains(row));
            default -> onRowNumber(col("row").in(some), some::contains);
        };
    }

    private static Condition onRowNumber(Filter filter, LongPredicate test) {
        return new Condition(filter, row -> test.test((Long) ((List<?>) row).get(0)));
    }

    /** Compares with a value that occurs, which tries the statistics, dictionaries and bloom filters of any writer. */
    private Condition onAnyColumn() {
        Column column = pick(
                random,
                table.schema().columns().stream()
                        .filter(RandomScans::isComparable)
                        .toList());
        List<Integer> positions = table.schema().positionsAlong(column.path());
        FilterColumn name = col(column.path());
        Object value = leaf(pick(random, table.rows()), positions);
        if (value == null) {
            return random.nextBoolean()
                    ? new Condition(name.isNull(), row -> leaf(row, positions) == null)
                    : new Condition(name.isNotNull(), row -> leaf(row, positions) != null);
        }
        Object literal = Values.get(column.type(), new RandomVectors(random).vector(column.type(), List.of(value)), 0);
        int sign = random.nextInt(-1, 2);
        return new Condition(
                List.of(name.lt(literal), name.eq(literal), name.gt(literal)).get(sign + 1), row -> {
                    Object other = leaf(row, positions);
                    return other != null && Integer.signum(compare(column.type(), other, value)) == sign;
                });
    }

    static boolean isComparable(Column column) {
        return column.maxRepetitionLevel() == 0
                && column.type().kind() != Kind.INTERVAL
                && !(column.type().logical() instanceof LogicalType.Geometry);
    }

    static Object leaf(Object value, List<Integer> positions) {
        for (int position : positions) {
            value = value == null ? null : ((List<?>) value).get(position);
        }
        return value;
    }

    private static int compare(PrimitiveType type, Object left, Object right) {
        if (left instanceof Long a && right instanceof Long b) {
            return switch (type.layout()) {
                case FLOATS ->
                    Float.compare(Float.intBitsToFloat(a.intValue()) + 0f, Float.intBitsToFloat(b.intValue()) + 0f);
                case DOUBLES -> Double.compare(Double.longBitsToDouble(a) + 0.0, Double.longBitsToDouble(b) + 0.0);
                default -> type.isSigned() ? Long.compare(a, b) : Long.compareUnsigned(a, b);
            };
        } else if (left instanceof BigInteger wide) {
            return wide.compareTo((BigInteger) right);
        }
        return left instanceof Boolean truth
                ? truth.compareTo((Boolean) right)
                : ((String) left).compareTo((String) right);
    }

    private static Object project(Object value, Type from, Type to) {
        if (!(value instanceof List<?> parts) || from.equals(to)) {
            return value;
        } else if (!(from instanceof StructType)) {
            return parts.stream()
                    .map(part -> project(part, Table.entry(from), Table.entry(to)))
                    .toList();
        }
        List<String> names = from.children().stream().map(Field::name).toList();
        return to.children().stream()
                .map(field -> {
                    int i = names.indexOf(field.name());
                    return project(parts.get(i), from.children().get(i).type(), field.type());
                })
                .toList();
    }
}
