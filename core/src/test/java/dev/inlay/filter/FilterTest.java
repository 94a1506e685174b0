package dev.inlay.filter;

import static dev.inlay.filter.Filter.col;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.LimitExceededException;
import dev.inlay.schema.ColumnPath;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FilterTest {
    static Stream<Filter> filters() {
        Stream<Filter> literals = Stream.of(
                        -1,
                        Long.MIN_VALUE,
                        0.1,
                        0.1f,
                        1e300,
                        0x1p60,
                        Double.NaN,
                        Float.NEGATIVE_INFINITY,
                        new BigDecimal("1.50"),
                        new BigDecimal("-1e999999999"),
                        BigInteger.TWO.pow(70),
                        true,
                        "",
                        "it's\n\"😀\"",
                        new byte[] {0, -1},
                        new byte[0],
                        DayOfWeek.MONDAY,
                        new UUID(-1, 2),
                        LocalDate.MIN,
                        LocalDate.of(2024, 2, 29),
                        LocalTime.NOON,
                        LocalTime.MAX,
                        LocalDateTime.MAX,
                        Instant.MIN,
                        Instant.MAX,
                        Instant.ofEpochSecond(-1, 1),
                        OffsetDateTime.parse("2021-11-07T01:59-04:00"))
                .map(value -> col("x").ge(value));
        Stream<Filter> names = Stream.of(
                        "not", "NOT.a", "true", "null", "date", "and", "in", "x", "\"a.b\".c", "a b", "é", "1a")
                .map(Filter::col)
                .flatMap(column -> Stream.of(
                        column.ne(1).not(),
                        column.notIn(1, 2),
                        column.isNotNull(),
                        column.between(1, 2).not(),
                        column.startsWith("a"),
                        column.ilike("%a!_", '!').not(),
                        column.lt(column),
                        column.isDistinctFrom(column),
                        column.isNotDistinctFrom(1).isUnknown(),
                        column.get("k").field("f").get(1).eq(column.get(true)).not(),
                        column.contains(column).not(),
                        column.allMatch("not", column.isNull()),
                        Filter.tuple(column, column).notIn(List.of(List.of(1, "a"))),
                        column.startsWith(new byte[] {-1}).not()));
        Stream<Filter> shapes = Stream.of(
                Filter.allOf(List.of()),
                Filter.anyOf(List.of()).not(),
                col("a").in(List.of()),
                col("a").startsWith("50%_!'"),
                col("a").startsWith(""),
                col("a").eq(1)
                        .or(col("b").lt(2))
                        .and(col("c").le(3).and(col("d").gt(4)).not()));
        return Stream.of(literals, names, shapes).flatMap(filters -> filters);
    }

    @ParameterizedTest
    @MethodSource("filters")
    void textAndSerialFormGiveBackAnEqualFilter(Filter filter) throws Exception {
        assertThat(Filter.parse(filter.toString())).isEqualTo(filter).hasSameHashCodeAs(filter);
        assertThat(serialized(filter)).isEqualTo(filter);
    }

    @Test
    void printsAsSql() {
        Filter filter =
                col("country").eq("IT").and(col("amount").gt(10.5).or(col("day").notIn(LocalDate.EPOCH)));
        assertThat(filter).hasToString("country = 'IT' AND (amount > 10.5 OR day NOT IN (DATE '1970-01-01'))");
    }

    @Test
    void listsEachColumnOnceInOrder() {
        assertThat(Filter.parse("b = 1 OR NOT (a.x IS NULL AND b > 2)").columns())
                .containsExactly(ColumnPath.of("b"), ColumnPath.of("a", "x"));
    }

    @Test
    void aVariableIsNoColumn() {
        assertThat(Filter.parse("ANY_MATCH(l, x -> X.a < b AND m['k'] IS NULL) OR (x, y) IN ()")
                        .columns())
                .map(ColumnPath::toString)
                .containsExactly("l", "b", "m", "x", "y");
    }

    @Test
    void parametersStandForPatternsKeysAndTuples() {
        Filter keys = Filter.tuple(col("a"), col("b")).in(List.of(List.of(1, "x"), List.of(2, "y")));
        assertThat(Filter.parse("(a, b) IN (?)", List.of(List.of(1, "x"), new Object[] {2, "y"})))
                .isEqualTo(Filter.parse("(a, b) IN (?, (2, ?))", List.of(1, "x"), "y"))
                .isEqualTo(keys);
        assertThat(Filter.parse("m[?] ILIKE ? OR ? = ANY(l) OR a IS DISTINCT FROM ?", "k", "%a", 1, null))
                .isEqualTo(
                        col("m").get("k").ilike("%a").or(col("l").contains(1)).or(col("a").isNotNull()));
        assertThatThrownBy(() -> Filter.parse("(a, b) IN (?)", List.of(List.of(1))))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Parameter 1", "one value for each");
    }

    @Test
    void testsOfElementsAndOfTruthNestUpToTheLimit() throws Exception {
        Filter nested = col("a").eq(0);
        for (int depth = 0; depth < Filter.MAX_DEPTH; depth++) {
            nested = depth % 2 == 0 ? nested.isFalse() : col("l").anyMatch("x", nested);
        }
        assertThat(serialized(nested))
                .hasToString(Filter.parse(nested.toString()).toString());
        assertThatThrownBy(nested::isTrue).isInstanceOf(LimitExceededException.class);
    }

    @Test
    void comparingWithNullPointsToIsNull() {
        assertThatThrownBy(() -> col("a").eq(null))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("isNull()");
        assertThatThrownBy(() -> col("a").in(1, null)).hasMessageContaining("isNull()");
    }

    @Test
    void refusesValuesOfOtherClasses() {
        assertThatThrownBy(() -> col("a").eq(Duration.ZERO))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("java.time.Duration");
    }

    @Test
    void keepsItsOwnCopyOfBytes() {
        byte[] bytes = {1};
        Filter filter = col("a").eq(bytes);
        bytes[0] = 2;
        assertThat(filter).hasToString("a = X'01'");
    }

    @Test
    void aLongChainIsOneLevel() throws Exception {
        Filter chain = col("a").eq(0);
        for (int i = 1; i < 50_000; i++) {
            chain = chain.or(col("a").eq(i));
        }
        String text = IntStream.range(0, 50_000).mapToObj(i -> "a = " + i).collect(joining(" OR "));
        assertThat(((Junction) chain).parts()).hasSize(50_000);
        assertThat(chain).hasToString(text).isEqualTo(Filter.parse(text)).isEqualTo(serialized(chain));
    }

    @Test
    void nestsUpToTheLimitAndNoFurther() throws Exception {
        Filter nested = col("a").eq(0);
        for (int depth = 0; depth < Filter.MAX_DEPTH; depth++) {
            nested = depth % 2 == 0 ? nested.and(col("b").eq(1)) : nested.or(col("c").eq(1));
        }
        Filter deepest = nested;
        assertThat(deepest).isEqualTo(Filter.parse(deepest.toString())).isEqualTo(serialized(deepest));
        assertThatThrownBy(deepest::not).isInstanceOf(LimitExceededException.class);
        assertThatThrownBy(() -> deepest.and(deepest)).isInstanceOf(LimitExceededException.class);
    }

    private static Object serialized(Filter filter) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(filter);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }
}
