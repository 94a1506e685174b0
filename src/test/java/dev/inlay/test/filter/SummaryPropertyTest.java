package dev.inlay.test.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.MemoryBudget;
import dev.inlay.io.InputFile;
import dev.inlay.reader.Aggregate;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.source.ScanSource;
import dev.inlay.reader.source.SkippedRows;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** Collect, aggregates and top give what plain loops do, whatever the data, the layout, the source and the options. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class SummaryPropertyTest {
    private static final Domain PARTITION = new Domain(Type.string(), n -> "p" + n);
    private static final Domain NUMBER = new Domain(Type.int64(), n -> (long) n);

    @Property(seed = "140", tries = 50)
    void onSmallTables(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        new Trial(random, random.nextInt(random.nextInt(4) == 0 ? 10 : 500)).run(8);
    }

    @Example
    void onATableThatIsDividedAmongThreads() throws IOException {
        new Trial(new Random(141), 12_000).run(3);
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Part(
            byte[] bytes, int requestCostInBytes, Map<String, ColumnVector> constants, SkippedRows skippedRows)
            implements SourceFile, InputFile {
        @Override
        public InputFile open() {
            return this;
        }

        @Override
        public String name() {
            return "part.parquet";
        }

        @Override
        public long length() {
            return bytes.length;
        }

        @Override
        public void read(long position, byte[] buffer, int offset, int length) {
            System.arraycopy(bytes, (int) position, buffer, offset, length);
        }
    }

    private record Parts(Schema schema, List<Part> files) implements ScanSource {
        @Override
        public Listing list(Predicate<Map<String, ColumnVector>> mayMatch) {
            return new Listing(files, 0);
        }
    }

    /** A scan, and the rows that it must return. */
    private record Rows(Scan scan, List<Map<String, Object>> rows, String told) {}

    /** A table of a few files, with a partition column, a column that no file has, and rows to skip. */
    private static final class Trial {
        private final Random random;
        private final RandomTable table;
        private final Map<String, Domain> domains;
        private final List<Part> files = new ArrayList<>();
        private final List<Map<String, Object>> rows = new ArrayList<>();

        Trial(Random random, int rowCount) throws IOException {
            this.random = random;
            this.table = new RandomTable(random, rowCount);
            this.domains = new LinkedHashMap<>(table.domains);
            domains.put("p", PARTITION);
            domains.put("absent", pick(Domain.ALL));
            domains.put("id", NUMBER);
            domains.put("pos", NUMBER);
            for (int file = random.nextInt(3); file >= 0; file--) {
                String partition = random.nextInt(4) == 0 ? null : "p" + random.nextInt(2);
                int gap = random.nextInt(4) == 0 ? 1 + random.nextInt(200) : rowCount + 1;
                SkippedRows skipped =
                        SkippedRows.of(LongStream.range(0, rowCount).filter(row -> (row + 1) % gap == 0));
                files.add(new Part(
                        table.write(),
                        pick(List.of(0, 0, 0, 50, 1 << 20)),
                        Map.of("p", BinaryVector.ofStrings(partition)),
                        skipped));
                for (int row = 0; row < rowCount; row++) {
                    Map<String, Object> values = new HashMap<>(table.rows.get(row));
                    values.put("p", partition);
                    values.put("absent", null);
                    values.put("pos", (long) row);
                    rows.addAll((row + 1) % gap == 0 ? List.of() : List.of(values));
                }
            }
        }

        void run(int times) throws IOException {
            for (int i = 0; i < times; i++) {
                MemoryBudget budget = MemoryBudget.ofBytes(1L << 30);
                checkCollect(narrowed(all(budget)));
                checkAggregate(narrowed(all(budget)));
                Rows top = top(narrowed(all(budget)));
                checkRows(top);
                checkRows(narrowed(top));
                checkRows(top(narrowed(top)));
                checkAggregate(narrowed(top));
                assertThat(budget.used()).isZero();
            }
        }

        private Schema schema(boolean wider) {
            List<Field> fields = new ArrayList<>(
                    table.schema(wider ? Domain::wider : Domain::type).fields());
            fields.add(Field.optional("p", Type.string()));
            fields.add(Field.optional("absent", domains.get("absent").type()));
            return Schema.of(fields);
        }

        private Rows all(MemoryBudget budget) {
            ReadOptions options = ReadOptions.defaults()
                    .withMemoryBudget(budget)
                    .withPruning(random.nextInt(5) > 0)
                    .withThreads(1 + random.nextInt(4))
                    .withBatchRows(pick(List.of(17, 200, 4096)));
            Scan scan = Scan.of(new Parts(schema(random.nextInt(6) == 0), files), options);
            scan = random.nextInt(4) == 0 ? scan.as(schema(true)) : scan;
            return new Rows(scan.withRowNumber("pos"), rows, scan.schema().toString());
        }

        private Rows narrowed(Rows input) {
            Scan scan = input.scan;
            List<Map<String, Object>> left = input.rows;
            String told = input.told;
            if (random.nextInt(3) == 0) {
                RandomFilter filter = RandomFilter.of(random, table.domains);
                scan = scan.where(filter.filter());
                left = left.stream().filter(filter::matches).toList();
                told += " where " + filter.filter();
            }
            long offset = random.nextInt(8) == 0 ? random.nextInt(left.size() + 2) : 0;
            long limit = random.nextInt(8) == 0 ? random.nextInt(left.size() + 2) : Long.MAX_VALUE;
            return new Rows(
                    scan.offset(offset).limit(limit),
                    left.stream().skip(offset).limit(limit).toList(),
                    told + " offset " + offset + " limit " + limit);
        }

        private void checkCollect(Rows input) throws IOException {
            List<Long> ids = input.scan
                    .select("id")
                    .collect(
                            ArrayList::new,
                            (own, batch) ->
                                    LongStream.of(batch.longs(0).toArray()).forEach(own::add),
                            (a, b) -> {
                                a.addAll(b);
                                return a;
                            });
            assertThat(ids.stream().sorted().toList())
                    .as(input.told)
                    .isEqualTo(input.rows.stream()
                            .map(row -> row.get("id"))
                            .sorted()
                            .toList());
        }

        private Rows top(Rows input) {
            List<String> keys = new ArrayList<>();
            Comparator<Map<String, Object>> order = Comparator.comparingInt(row -> 0);
            for (String path : somePaths(1 + random.nextInt(3))) {
                boolean descending = random.nextBoolean();
                boolean nullsFirst = random.nextInt(4) == 0;
                keys.add(
                        path + (descending ? " DESC" : pick(List.of("", " asc"))) + (nullsFirst ? " nulls first" : ""));
                order = order.thenComparing(by(path, descending, nullsFirst));
            }
            int count = pick(List.of(0, 1, 3, 10, 10, 70, 600));
            return new Rows(
                    input.scan.top(count, String.join(", ", keys)),
                    input.rows.stream().sorted(order).limit(count).toList(),
                    input.told + " top " + count + keys);
        }

        private Comparator<Map<String, Object>> by(String path, boolean descending, boolean nullsFirst) {
            Comparator<Object> ascending = domains.get(path)::compare;
            Comparator<Object> values = descending ? ascending.reversed() : ascending;
            return Comparator.comparing(
                    row -> valueAt(row, path),
                    nullsFirst ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
        }

        private void checkRows(Rows input) throws IOException {
            List<String> paths = random.nextBoolean() ? somePaths(1 + random.nextInt(3)) : List.of("s", "p", "pos");
            List<Map<String, Object>> found = read(input.scan.select(paths.toArray(String[]::new)));
            for (String path : paths) {
                assertThat(found.stream().map(row -> plain(valueAt(row, path))).toList())
                        .as(path + " of " + input.told)
                        .isEqualTo(input.rows.stream()
                                .map(row -> plain(valueAt(row, path)))
                                .toList());
            }
            assertThat(input.scan.count()).as(input.told).isEqualTo(input.rows.size());
        }

        private void checkAggregate(Rows input) throws IOException {
            List<String> keys = random.nextInt(5) == 0 ? List.of("p") : somePaths(pick(List.of(0, 0, 1, 1, 2, 3)));
            Comparator<Map<String, Object>> order = Comparator.comparingInt(row -> 0);
            for (String key : keys) {
                order = order.thenComparing(by(key, false, false));
            }
            Map<Map<String, Object>, List<Map<String, Object>>> groups = new TreeMap<>(order);
            if (keys.isEmpty()) {
                groups.put(Map.of(), new ArrayList<>());
            }
            input.rows.forEach(row ->
                    groups.computeIfAbsent(row, first -> new ArrayList<>()).add(row));

            List<List<Object>> expected = new ArrayList<>();
            for (Map<String, Object> first : groups.keySet()) {
                expected.add(new ArrayList<>(keys.stream()
                        .map(key -> withoutNegativeZero(valueAt(first, key)))
                        .toList()));
            }
            List<Aggregate> aggregates = new ArrayList<>();
            boolean fits = true;
            for (String path : somePaths(1 + random.nextInt(3))) {
                PrimitiveType type =
                        (PrimitiveType) input.scan.schema().field(path).type();
                int function = random.nextInt(type.isNumber() ? 8 : 4);
                aggregates.add(aggregate(function, path).as("f" + aggregates.size()));
                int row = 0;
                for (List<Map<String, Object>> group : groups.values()) {
                    Object result = compute(function, path, type, group);
                    fits &= function % 2 == 1 || function < 4 || fits(result, type);
                    expected.get(row++).add(result);
                }
            }
            Scan scan = input.scan.groupBy(keys.toArray(String[]::new)).aggregate(aggregates.toArray(Aggregate[]::new));
            String told = input.told + " by " + keys + aggregates;
            if (fits) {
                assertThat(read(scan).stream()
                                .map(row -> plain(new ArrayList<>(row.values())))
                                .toList())
                        .as(told)
                        .isEqualTo(plain(expected));
            } else {
                assertThatThrownBy(() -> read(scan), told).isInstanceOf(InvalidValueException.class);
            }
        }

        private static Aggregate aggregate(int function, String path) {
            return switch (function) {
                case 0 -> Aggregate.count();
                case 1 -> Aggregate.count(path);
                case 2 -> Aggregate.min(path);
                case 3 -> Aggregate.max(path);
                case 4, 6 -> Aggregate.sum(path);
                default -> Aggregate.avg(path);
            };
        }

        private Object compute(int function, String path, PrimitiveType type, List<Map<String, Object>> group) {
            List<Object> values = group.stream()
                    .map(row -> valueAt(row, path))
                    .filter(Objects::nonNull)
                    .toList();
            Comparator<Object> order = domains.get(path)::compare;
            order = order.thenComparing(value -> !value.toString().equals("-0.0"));
            if (function < 2) {
                return function == 0 ? group.size() : values.size();
            } else if (values.isEmpty()) {
                return null;
            } else if (function < 4) {
                return function == 2 ? Collections.min(values, order) : Collections.max(values, order);
            }
            BigDecimal sum = BigDecimal.ZERO;
            double notFinite = 0;
            for (Object value : values) {
                double number = ((Number) value).doubleValue();
                notFinite += Double.isFinite(number) ? 0 : number;
                sum = sum.add(
                        !type.isFloatingPoint()
                                ? new BigDecimal(value.toString())
                                : new BigDecimal(Double.isFinite(number) ? number : 0));
            }
            boolean average = function % 2 == 1;
            if (type.isFloatingPoint()) {
                return (Double.parseDouble(sum.toString()) + notFinite) / (average ? values.size() : 1);
            }
            return average
                    ? (Object) sum.divide(BigDecimal.valueOf(values.size()), MathContext.DECIMAL128)
                            .doubleValue()
                    : sum;
        }

        private static boolean fits(Object sum, PrimitiveType type) {
            return sum == null
                    || !type.isInteger()
                    || ((BigDecimal) sum).toBigInteger().bitLength() <= (type.kind() == Kind.UNSIGNED_LONG ? 64 : 63);
        }

        private List<String> somePaths(int count) {
            List<String> paths = new ArrayList<>(domains.keySet());
            Collections.shuffle(paths, random);
            return paths.subList(0, count);
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }

    private static List<Map<String, Object>> read(Scan scan) throws IOException {
        List<Map<String, Object>> rows = new ArrayList<>();
        scan.forEachBatch(batch -> {
            for (int i = 0; i < batch.rowCount(); i++) {
                rows.add(Values.row(batch, i));
            }
        });
        return rows;
    }

    private static Object valueAt(Map<String, Object> row, String path) {
        return RandomFilter.valueAt(row, path.split("\\.", -1));
    }

    private static Object withoutNegativeZero(Object key) {
        return key instanceof Double number
                ? (Object) (number + 0.0)
                : key instanceof Float number ? (Object) (number + 0f) : key;
    }

    private static Object plain(Object value) {
        return value instanceof List<?> list
                ? list.stream().map(SummaryPropertyTest::plain).toList()
                : FilterPropertyTest.plain(value);
    }
}
