package dev.inlay.test.filter;

import static dev.inlay.filter.Filter.col;
import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static dev.inlay.test.filter.Tables.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.LimitExceededException;
import dev.inlay.SchemaException;
import dev.inlay.codec.Compression;
import dev.inlay.dataset.Dataset;
import dev.inlay.filter.Filter;
import dev.inlay.io.InputFile;
import dev.inlay.reader.Aggregate;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Conditions on two or more columns are exact for every type, and reach folders, row numbers and results. */
class SeveralColumnsTest {
    private static final List<PrimitiveType> NUMBERS = List.of(
            Type.integer(8, true),
            Type.integer(32, false),
            Type.int64(),
            Type.integer(64, false),
            Type.float16(),
            Type.float32(),
            Type.float64(),
            Type.decimal(5, 2),
            Type.decimal(18, 18),
            Type.decimal(18, 1),
            Type.decimal(38, 10));

    private static final List<String> EDGES = List.of(
            "-Infinity",
            "-9223372036854775808",
            "-1",
            "-0.0",
            "0.1",
            "0.5",
            "1",
            "4294967295",
            "9007199254740992",
            "9007199254740993",
            "9223372036854775807",
            "9223372036854775808",
            "18446744073709551615",
            "Infinity",
            "NaN");

    /** A stored value, and the number that it is. */
    private record Value(Object stored, BigDecimal exact) {}

    private static List<Value> numbers(PrimitiveType type) {
        List<Value> values = new ArrayList<>();
        for (String edge : EDGES) {
            double near = type.kind() == Kind.DOUBLE ? Double.parseDouble(edge) : Float.parseFloat(edge);
            if (type.isFloatingPoint() && (type.kind() != Kind.FLOAT16 || !edge.matches("0.1|-?\\d{9,}"))) {
                BigDecimal beyond = BigDecimal.valueOf(Double.isNaN(near) ? 2 : (long) Math.signum(near), -99);
                values.add(new Value(near, Double.isFinite(near) ? new BigDecimal(near) : beyond));
            } else if (!type.isFloatingPoint() && Double.isFinite(near) && fits(type, new BigDecimal(edge))) {
                values.add(new Value(new BigDecimal(edge), new BigDecimal(edge)));
            }
        }
        return values;
    }

    private static boolean fits(PrimitiveType type, BigDecimal number) {
        if (!type.isInteger()) {
            return type.fit(number) != null;
        }
        return number.stripTrailingZeros().scale() <= 0
                && number.toBigInteger().bitLength() <= type.magnitudeBits()
                && (type.isSigned() || number.signum() >= 0);
    }

    private static List<Value> times(PrimitiveType type) {
        boolean isDate = type.kind() == Kind.DATE;
        long nanos = isDate ? 86_400_000_000_000L : type.unit().nanos();
        long far = isDate ? 100_000_000 : Long.MAX_VALUE / 1000;
        return LongStream.of(-far, -1, 0, 1, 1000, 1_000_000, 86_400_000, far)
                .mapToObj(units -> {
                    BigDecimal exact = BigDecimal.valueOf(units).multiply(BigDecimal.valueOf(nanos));
                    BigInteger[] seconds = exact.toBigInteger().divideAndRemainder(BigInteger.TEN.pow(9));
                    return new Value(
                            isDate
                                    ? LocalDate.ofEpochDay(units)
                                    : Instant.ofEpochSecond(seconds[0].longValue(), seconds[1].longValue()),
                            exact);
                })
                .toList();
    }

    @Test
    void numbersOfAnyTwoTypesCompareExactly() throws IOException {
        checkAllPairs(NUMBERS, SeveralColumnsTest::numbers);
    }

    @Test
    void soDoDatesAndTimestampsOfAnyUnit() throws IOException {
        checkAllPairs(
                List.of(
                        Type.date(),
                        Type.timestamp(TimeUnit.MILLIS),
                        Type.timestamp(TimeUnit.MICROS),
                        Type.timestamp(TimeUnit.NANOS)),
                SeveralColumnsTest::times);
    }

    /** Row {@code n} has the value {@code n / 15} in each left column and {@code n % 15} in each right one, or null. */
    private static void checkAllPairs(List<PrimitiveType> types, Function<PrimitiveType, List<Value>> valuesOf)
            throws IOException {
        int side = EDGES.size();
        List<List<Value>> values = types.stream().map(valuesOf).toList();
        List<Field> fields = new ArrayList<>(List.of(required("id", Type.int64())));
        List<List<Object>> rows = LongStream.range(0, (long) side * side)
                .<List<Object>>mapToObj(id -> new ArrayList<>(List.of(id)))
                .toList();
        for (int t = 0; t < types.size(); t++) {
            fields.addAll(List.of(optional("a" + t, types.get(t)), optional("b" + t, types.get(t))));
            for (int n = 0; n < rows.size(); n++) {
                for (int index : new int[] {n / side, n % side}) {
                    rows.get(n).add(index < values.get(t).size() ? values.get(t).get(index).stored : null);
                }
            }
        }
        InputFile bytes = InputFile.of(Tables.write(
                Schema.of(fields), rows, WriteOptions.defaults().withPageRows(2).withCompression(Compression.NONE)));
        for (boolean pruning : new boolean[] {true, false}) {
            try (ParquetReader file = ParquetReader.open(
                    bytes, ReadOptions.defaults().withPruning(pruning).withThreads(1))) {
                for (int pair = 0; pair < types.size() * types.size(); pair++) {
                    List<Value> left = values.get(pair / types.size());
                    List<Value> right = values.get(pair % types.size());
                    for (Filter.Operator operator : List.of(Filter.Operator.LT, Filter.Operator.EQ)) {
                        String filter = "a" + pair / types.size() + operator.symbol() + "b" + pair % types.size();
                        List<Long> expected = IntStream.range(0, rows.size())
                                .filter(n -> n / side < left.size() && n % side < right.size())
                                .filter(n -> RandomExpression.holds(
                                        operator, left.get(n / side).exact.compareTo(right.get(n % side).exact)))
                                .mapToObj(n -> (long) n)
                                .toList();
                        assertThat(ids(file.scan().select("id").where(filter)))
                                .as("%s, pruning %s", filter, pruning)
                                .isEqualTo(expected);
                    }
                }
            }
        }
    }

    @Test
    void tuplesAndPairsTakeEveryTypeAlsoWhenWidened() throws IOException {
        Random random = new Random(153);
        for (Domain domain : Domain.ALL) {
            Function<Type, Schema> schema =
                    type -> Schema.of(required("id", Type.int64()), optional("a", type), optional("b", type));
            Supplier<Object> value =
                    () -> random.nextInt(6) == 0 ? null : domain.values().apply(random.nextInt(-4, 7));
            List<List<Object>> rows = LongStream.range(0, 100)
                    .mapToObj(id -> Arrays.asList(id, value.get(), value.get()))
                    .toList();
            Supplier<Object> literal = () -> Objects.requireNonNullElseGet(value.get(), () -> domain.literal(random));
            List<List<Object>> keys = Stream.generate(() -> List.of(literal.get(), literal.get()))
                    .limit(12)
                    .toList();
            Function<List<Object>, Boolean> isIn = row -> RandomExpression.fold(
                    false,
                    keys.stream()
                            .map(key -> RandomExpression.fold(
                                    true,
                                    Stream.of(0, 1)
                                            .map(i -> row.get(i + 1) == null
                                                    ? null
                                                    : Boolean.valueOf(domain.compare(row.get(i + 1), key.get(i)) == 0))
                                            .toList()))
                            .toList());
            Function<Function<List<Object>, Boolean>, List<Object>> matching = test ->
                    rows.stream().filter(test::apply).map(row -> row.get(0)).toList();
            try (ParquetReader file = ParquetReader.open(InputFile.of(Tables.write(
                    schema.apply(domain.type()), rows, WriteOptions.defaults().withPageRows(3))))) {
                Scan scan = file.scan().as(schema.apply(domain.wider()));
                assertThat(ids(scan.where("(a, b) IN (?)", keys)))
                        .as("%s", domain.type())
                        .isEqualTo(matching.apply(row -> Objects.equals(isIn.apply(row), true)));
                assertThat(ids(scan.where("(a, b) NOT IN (?)", keys)))
                        .as("%s", domain.type())
                        .isEqualTo(matching.apply(row -> Objects.equals(isIn.apply(row), false)));
                assertThat(ids(scan.where("a > b")))
                        .as("%s", domain.type())
                        .isEqualTo(matching.apply(
                                row -> !row.contains(null) && domain.compare(row.get(1), row.get(2)) > 0));
            }
        }
    }

    /** Testing each key on each row would take billions of steps. */
    @Test
    void aTupleTakesVeryManyKeys() throws IOException {
        Schema schema = Schema.of(required("id", Type.int64()), optional("s", Type.string()));
        List<List<Object>> rows = LongStream.range(0, 60_000)
                .mapToObj(id -> Arrays.<Object>asList(id, id % 3 == 2 ? null : "v" + id % 3))
                .toList();
        List<List<Object>> keys = LongStream.range(0, 45_000)
                .mapToObj(id -> List.<Object>of(id, "v" + id % 2))
                .toList();
        try (ParquetReader file =
                ParquetReader.open(InputFile.of(Tables.write(schema, rows, WriteOptions.defaults())))) {
            Filter in = Filter.tuple(col("id"), col("s")).in(keys);
            assertThat(file.scan().where(in).count()).isEqualTo(15_000);
            assertThat(file.scan().where(in.not()).count()).isEqualTo(30_000);
        }
    }

    @Test
    void notInTakesAnyCombinationOfNulls() throws IOException {
        List<Field> fields = IntStream.range(0, 8)
                .mapToObj(i -> optional("c" + i, Type.int32()))
                .toList();
        List<List<Integer>> rows = IntStream.range(0, 256)
                .mapToObj(n -> IntStream.range(0, 8)
                        .mapToObj(i -> (n >> i & 1) == 0 ? null : Integer.valueOf(i / 4))
                        .toList())
                .toList();
        List<List<Integer>> keys =
                IntStream.range(0, 10).mapToObj(n -> Collections.nCopies(8, n)).toList();
        try (ParquetReader file =
                ParquetReader.open(InputFile.of(Tables.write(Schema.of(fields), rows, WriteOptions.defaults())))) {
            // A row differs from every key if it has both a 0 and a 1.
            assertThat(file.scan()
                            .where("(c0, c1, c2, c3, c4, c5, c6, c7) NOT IN (?)", keys)
                            .count())
                    .isEqualTo(15 * 15);
        }
    }

    @Test
    void foldersOfNumeralsCompareAsNumbersAndArePruned(@TempDir Path folder) throws IOException {
        Schema schema = Schema.of(required("id", Type.int64()));
        for (long month = 1; month <= 3; month++) {
            Path file = Files.createDirectory(folder.resolve("month=0" + month)).resolve("a.parquet");
            Files.write(file, Tables.write(schema, List.of(List.of(2L), List.of(10 * month)), WriteOptions.defaults()));
        }
        List<List<Integer>> keys =
                IntStream.range(0, 12).mapToObj(n -> List.of(2, 10 * n)).toList();
        try (Dataset dataset = Dataset.open(folder)) {
            assertThat(ids(dataset.scan().where("id <= month"))).containsExactly(2L, 2L);
            assertThat(ids(dataset.scan().where("(month, id) IN (?)", keys))).containsExactly(20L);
            assertThat(ids(dataset.scan().top(6, "id").where("(month, id) NOT IN (?)", keys)))
                    .containsExactly(2L, 2L, 2L, 10L, 30L);
            assertThat(dataset.scan()
                            .where("(month, id) IN (?)", keys)
                            .explain()
                            .filesPruned())
                    .isEqualTo(2);
            assertThat(dataset.scan()
                            .where("(month LIKE '%3') IS NOT TRUE")
                            .explain()
                            .filesPruned())
                    .isEqualTo(1);
            assertThat(dataset.scan()
                            .where("(month = 1 AND id = 2) IS NOT TRUE")
                            .count())
                    .isEqualTo(5);
            Scan totals =
                    dataset.scan().groupBy("id").aggregate(Aggregate.count().as("n"));
            assertThat(ids(totals.where("n > id OR (id, n) IN ((30, 1))"))).containsExactly(2L, 30L);
        }
    }

    /** The two lists of a row make more pairs than are tested at once. */
    @Test
    void elementsMeetOtherListsAndRowNumbers() throws IOException {
        Schema schema = Schema.of(
                required("id", Type.int64()),
                optional("a", Type.list(Type.int32())),
                optional("b", Type.list(Type.int32())));
        List<List<Object>> rows = IntStream.range(0, 6)
                .mapToObj(n -> List.<Object>of(
                        (long) n,
                        IntStream.range(0, 150).boxed().toList(),
                        IntStream.range(147 + n, 300).boxed().toList()))
                .toList();
        try (ParquetReader file = ParquetReader.open(
                InputFile.of(Tables.write(schema, rows, WriteOptions.defaults().withRowGroupRows(2))))) {
            Scan scan = file.scan().withRowNumber("pos");
            assertThat(ids(scan.where("ANY_MATCH(a, x -> x = ANY(b))"))).containsExactly(0L, 1L, 2L);
            assertThat(ids(scan.where("ANY_MATCH(a, x -> x = pos AND pos > 3)")))
                    .containsExactly(4L, 5L);
            assertThat(ids(scan.where("pos IS DISTINCT FROM 4 AND pos = id"))).containsExactly(0L, 1L, 2L, 3L, 5L);
        }
    }

    @Test
    void theFirstColumnThatDiffersOrdersATuple() throws IOException {
        Schema schema = Schema.of(
                required("id", Type.int64()),
                optional("a", Type.int32()),
                optional("b", Type.int32()),
                optional("c", Type.int32()));
        List<Integer> values = Arrays.asList(0, 1, 2, null);
        List<List<Object>> rows = IntStream.range(0, 64)
                .mapToObj(n ->
                        Arrays.<Object>asList((long) n, values.get(n / 16), values.get(n / 4 % 4), values.get(n % 4)))
                .toList();
        Map<String, Set<Integer>> signs =
                Map.of("<", Set.of(-1), "<=", Set.of(-1, 0), ">", Set.of(1), ">=", Set.of(0, 1));
        try (ParquetReader file = ParquetReader.open(
                InputFile.of(Tables.write(schema, rows, WriteOptions.defaults().withRowGroupRows(8))))) {
            for (String operator : signs.keySet()) {
                List<Long> matching = new ArrayList<>();
                List<Long> failing = new ArrayList<>();
                for (List<Object> row : rows) {
                    List<Object> differing = new ArrayList<>(row.subList(1, 4));
                    differing.removeIf(Integer.valueOf(1)::equals);
                    Integer decisive = differing.isEmpty() ? Integer.valueOf(1) : (Integer) differing.get(0);
                    if (decisive != null) {
                        (signs.get(operator).contains(decisive - 1) ? matching : failing).add((Long) row.get(0));
                    }
                }
                Filter filter = Filter.parse("(a, b, c) " + operator + " (1, ?, 1)", 1);
                assertThat(ids(file.scan().where(filter))).as(operator).isEqualTo(matching);
                assertThat(ids(file.scan().where(filter.not()))).as(operator).isEqualTo(failing);
                assertThat(Filter.parse("(a, b, c) " + operator + " ?", List.of(1, 1, 1)))
                        .isEqualTo(filter);
            }
        }
    }

    @Test
    void aMapWithoutATypeHasOnlyNulls() throws IOException {
        Schema schema = Schema.parse("message m { required int64 id; optional int32 m (UNKNOWN); }");
        byte[] bytes = Tables.write(schema, List.of(Map.of("id", 7L)), WriteOptions.defaults());
        try (ParquetReader file = ParquetReader.open(InputFile.of(bytes))) {
            for (String unknown : List.of("m['a'] = 1", "m['a'].b[2] LIKE 'x'", "m['a'] < id", "1 = ANY(m['a'])")) {
                assertThat(ids(file.scan().where("(" + unknown + ") IS UNKNOWN")))
                        .as(unknown)
                        .containsExactly(7L);
            }
            assertThat(ids(file.scan().where("m['a'] IS NULL"))).containsExactly(7L);
        }
    }

    @Test
    void whatHasNoMeaningIsRefusedWithTheWayOut() throws IOException {
        Map<String, String> refused = Map.of(
                "s = IT", "single quotes",
                "s < i", "cannot be compared with column i",
                "i LIKE '%1'", "only text and bytes",
                "tags = 'a'", "ANY(tags)",
                "items.n = 1", "ANY_MATCH(items",
                "tags[1] = 'a'", "only a map",
                "m[1] = 1", "Column m.key is",
                "'a' = ANY(s)", "LIKE",
                "ANY_MATCH(m, e -> e IS NULL)", "e.key or e.value",
                "ANY_MATCH(tags, x -> x.y = 1)", "has no fields");
        try (ParquetReader file = ParquetReader.open(
                InputFile.of(Tables.write(RandomExpression.SCHEMA, List.of(), WriteOptions.defaults())))) {
            refused.forEach(
                    (filter, advice) -> assertThatThrownBy(() -> file.scan().where(filter))
                            .isInstanceOf(SchemaException.class)
                            .hasMessageContaining(advice));
            assertThatThrownBy(() -> file.scan().where("i = 1" + " IS UNKNOWN".repeat(60)))
                    .isInstanceOf(LimitExceededException.class);
        }
    }
}
