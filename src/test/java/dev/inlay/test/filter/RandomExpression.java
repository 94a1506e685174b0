package dev.inlay.test.filter;

import static dev.inlay.filter.Filter.col;
import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.filter.Filter;
import dev.inlay.filter.FilterColumn;
import dev.inlay.schema.Field;
import dev.inlay.schema.ListType;
import dev.inlay.schema.MapType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random filter on nested rows, in three forms: Inlay's, DuckDB's, and the plainest possible evaluation.
 *
 * @param truth gives null for unknown, from the values of the columns and variables by name
 */
record RandomExpression(Filter filter, String duckDb, Function<Map<String, Object>, Boolean> truth) {
    static final Schema SCHEMA = Schema.of(
            required("id", Type.int64()),
            optional("i", Type.int32()),
            optional("j", Type.int64()),
            optional("d", Type.float64()),
            optional("s", Type.string()),
            optional("t", Type.string()),
            optional("tags", Type.list(Type.string())),
            required("plain", Type.listOfRequired(Type.int32())),
            optional("grid", Type.list(Type.list(Type.float64()))),
            optional(
                    "items",
                    Type.list(Type.struct(
                            optional("n", Type.int32()),
                            optional("name", Type.string()),
                            optional("codes", Type.list(Type.int64()))))),
            optional("m", Type.map(Type.string(), Type.int32())),
            optional(
                    "deep",
                    Type.map(
                            Type.int32(),
                            Type.struct(
                                    optional("l", Type.list(Type.string())),
                                    optional("within", Type.map(Type.int32(), Type.string()))))));

    private static final List<String> TEXTS = List.of("", "a", "Ab", "aB%", "b", "b_é", "É😀", "é😀a");
    private static final List<String> PATTERN_PARTS = List.of("%", "%", "%", "_", "a", "B", "b", "é", "😀", "!%", "!_");

    /** Values stay near a level that rises from row to row, so that pages and row groups can be pruned. */
    static List<Map<String, Object>> rows(Random random, int count) {
        List<Map<String, Object>> rows = new ArrayList<>();
        int nullOneIn = List.of(3, 8, 200).get(random.nextInt(3));
        for (int id = 0; id < count; id++) {
            Map<String, Object> row = new HashMap<>();
            for (Field field : SCHEMA.fields()) {
                int level = field.name().equals("j") || field.name().equals("t") ? count - 1 - id : id;
                row.put(field.name(), value(field, 7 * level / count, nullOneIn, random));
            }
            row.put("id", (long) id);
            rows.add(row);
        }
        return rows;
    }

    private static Object value(Field field, int level, int nullOneIn, Random random) {
        if (field.nullable() && random.nextInt(nullOneIn) == 0) {
            return null;
        } else if (field.type() instanceof PrimitiveType type) {
            return primitive(type, level + random.nextInt(2), random);
        }
        List<Field> children = field.type().children();
        Function<Field, Object> next = child -> value(child, level, nullOneIn, random);
        Map<Object, Object> entries = new LinkedHashMap<>();
        if (field.type() instanceof StructType) {
            children.forEach(child -> entries.put(child.name(), next.apply(child)));
            return entries;
        } else if (field.type() instanceof MapType map) {
            for (int left = random.nextInt(5); left > 0; left--) {
                entries.put(value(map.key(), level / 3, nullOneIn, random), next.apply(map.value()));
            }
            return entries;
        }
        return Stream.generate(() -> next.apply(children.get(0)))
                .limit(random.nextInt(4))
                .toList();
    }

    private static Object primitive(PrimitiveType type, int n, Random random) {
        return switch (type.kind()) {
            case STRING -> TEXTS.get(n);
            case INT -> Integer.valueOf(n);
            case LONG -> Long.valueOf(n);
            default -> Double.valueOf(random.nextInt(40) == 0 ? Double.NaN : n + random.nextInt(2) / 2.0);
        };
    }

    static RandomExpression of(Random random) {
        List<Term> columns = new ArrayList<>();
        for (Field field : SCHEMA.fields()) {
            columns.add(Term.named(field.name(), field.type()));
        }
        return new Maker(random, columns).filter(3);
    }

    private record Term(FilterColumn column, String duckDb, Type type, Function<Map<String, Object>, Object> value) {
        static Term named(String name, Type type) {
            return new Term(col(name), name, type, row -> row.get(name));
        }

        Term step(FilterColumn to, String text, Type childType, Object key) {
            return new Term(
                    to,
                    "(" + duckDb + ")" + text,
                    childType,
                    row -> value.apply(row) instanceof Map<?, ?> map ? map.get(key) : null);
        }

        boolean isText() {
            return type.equals(Type.string());
        }
    }

    private record Maker(Random random, List<Term> roots) {
        RandomExpression filter(int depth) {
            return switch (depth == 0 ? random.nextInt(7, 14) : random.nextInt(14)) {
                case 0, 1 -> join(random.nextBoolean(), List.of(filter(depth - 1), filter(depth - 1)));
                case 2 -> filter(depth - 1).not();
                case 3 -> filter(depth - 1).is(pick(Arrays.asList(true, false, null)));
                case 4, 5, 6 -> elements(depth - 1);
                case 7 -> nullTest();
                case 8 -> like();
                case 9 -> tuple();
                case 10 -> distinct();
                default -> comparison();
            };
        }

        /** The latest variable is the likeliest start. */
        private Term term(java.util.function.Predicate<Term> fits) {
            while (true) {
                boolean inner = roots.size() > SCHEMA.fields().size() && random.nextBoolean();
                Term term = inner ? roots.get(roots.size() - 1) : pick(roots);
                while (term.type instanceof StructType || term.type instanceof MapType) {
                    if (!term.duckDb.matches("entry\\d+") && random.nextInt(4) == 0) {
                        break;
                    } else if (term.type instanceof MapType map) {
                        Object key = primitive((PrimitiveType) map.key().type(), random.nextInt(4), random);
                        term = term.step(
                                term.column.get(key),
                                "[" + sql(key) + "]",
                                map.value().type(),
                                key);
                    } else {
                        Field field = pick(term.type.children());
                        term = term.step(
                                term.column.field(field.name()), "." + field.name(), field.type(), field.name());
                    }
                }
                if (fits.test(term)) {
                    return term;
                }
            }
        }

        private Term single() {
            return term(term -> term.type instanceof PrimitiveType);
        }

        private Object literal(Term term) {
            return primitive(
                    term.isText() ? Type.string() : pick(List.of(Type.int32(), Type.int32(), Type.float64())),
                    random.nextInt(8),
                    random);
        }

        /** A literal has no column. */
        private Term against(Term left) {
            Object literal = literal(left);
            return random.nextBoolean()
                    ? term(term -> term.type instanceof PrimitiveType && term.isText() == left.isText())
                    : new Term(null, sql(literal), left.type, row -> literal);
        }

        private static Object argument(Term term) {
            return term.column == null ? term.value.apply(Map.of()) : term.column;
        }

        private RandomExpression comparison() {
            Term left = single();
            return compare(left, pick(List.of(Filter.Operator.values())), against(left));
        }

        private static RandomExpression compare(Term left, Filter.Operator operator, Term right) {
            Object argument = argument(right);
            Filter filter = switch (operator) {
                case EQ -> left.column.eq(argument);
                case NE -> left.column.ne(argument);
                case LT -> left.column.lt(argument);
                case LE -> left.column.le(argument);
                case GT -> left.column.gt(argument);
                case GE -> left.column.ge(argument);
            };
            return new RandomExpression(filter, left.duckDb + " " + operator.symbol() + " " + right.duckDb, row -> {
                Object a = left.value.apply(row);
                Object b = right.value.apply(row);
                return (a == null || b == null) ? null : Boolean.valueOf(holds(operator, order(a, b)));
            });
        }

        private RandomExpression distinct() {
            Term left = single();
            Term right = against(left);
            return new RandomExpression(
                    left.column.isDistinctFrom(argument(right)),
                    left.duckDb + " IS DISTINCT FROM " + right.duckDb,
                    row -> {
                        Object a = left.value.apply(row);
                        Object b = right.value.apply(row);
                        return (a == null || b == null) ? (a == null) != (b == null) : order(a, b) != 0;
                    });
        }

        private RandomExpression nullTest() {
            Term term = term(any -> true);
            return new RandomExpression(
                    term.column.isNull(), term.duckDb + " IS NULL", row -> term.value.apply(row) == null);
        }

        private RandomExpression like() {
            Term term = term(Term::isText);
            List<String> parts = Stream.generate(() -> pick(PATTERN_PARTS))
                    .limit(1 + random.nextInt(3))
                    .toList();
            String pattern = String.join("", parts);
            boolean anyCase = random.nextBoolean();
            Pattern regex = regex(parts, anyCase);
            return new RandomExpression(
                    anyCase ? term.column.ilike(pattern, '!') : term.column.like(pattern, '!'),
                    (anyCase ? "lower(" + term.duckDb + ") LIKE lower(" : term.duckDb + " LIKE (") + sql(pattern)
                            + ") ESCAPE '!'",
                    row -> term.value.apply(row) instanceof String text
                            ? Boolean.valueOf(regex.matcher(text).matches())
                            : null);
        }

        /** SQL defines it as an OR of ANDs. DuckDB's own IN takes a tuple for a struct, whose nulls are values. */
        private RandomExpression tuple() {
            List<Term> terms =
                    Stream.generate(this::single).limit(random.nextInt(2, 4)).toList();
            List<List<Object>> keys = new ArrayList<>();
            List<RandomExpression> alternatives = new ArrayList<>();
            for (int left = pick(List.of(1, 3, 9, 14)); left > 0; left--) {
                List<Object> key = terms.stream().map(this::literal).toList();
                keys.add(key);
                alternatives.add(join(
                        true,
                        IntStream.range(0, key.size())
                                .mapToObj(i -> compare(
                                        terms.get(i),
                                        Filter.Operator.EQ,
                                        new Term(null, sql(key.get(i)), null, row -> key.get(i))))
                                .toList()));
            }
            RandomExpression any = join(false, alternatives);
            Filter in = Filter.tuple(terms.stream().map(Term::column).toArray(FilterColumn[]::new))
                    .in(keys);
            RandomExpression tuple = new RandomExpression(in, any.duckDb, any.truth);
            return random.nextBoolean() ? tuple : tuple.not();
        }

        private RandomExpression elements(int depth) {
            Term list = term(term -> term.type instanceof ListType || term.type instanceof MapType);
            boolean isMap = list.type instanceof MapType;
            String name = (isMap ? "entry" : "x") + roots.size();
            List<Term> inner = new ArrayList<>(roots);
            inner.add(Term.named(
                    name,
                    isMap
                            ? new StructType(list.type.children())
                            : list.type.children().get(0).type()));
            RandomExpression body = new Maker(random, inner).filter(depth);
            String results = "list_transform(" + (isMap ? "map_entries(" : "(") + list.duckDb + "), lambda " + name
                    + ": CASE " + "(" + body.duckDb + ") WHEN TRUE THEN 2 WHEN FALSE THEN 0 ELSE 1 END)";
            String duckDb = "[FALSE, NULL, TRUE][1 + CASE WHEN " + list.duckDb
                    + " IS NULL THEN 1 ELSE coalesce(list_max(" + results + "), 0) END]";
            RandomExpression any = new RandomExpression(list.column.anyMatch(name, body.filter), duckDb, row -> {
                Object value = list.value.apply(row);
                Stream<?> elements = value instanceof Map<?, ?> map
                        ? map.entrySet().stream().map(Maker::entry)
                        : value == null ? null : ((List<?>) value).stream();
                return elements == null
                        ? null
                        : fold(
                                false,
                                elements.map(element -> {
                                            Map<String, Object> bound = new HashMap<>(row);
                                            bound.put(name, element);
                                            return body.truth.apply(bound);
                                        })
                                        .toList());
            });
            return random.nextInt(3) > 0 ? any : any.not();
        }

        private static Map<String, Object> entry(Map.Entry<?, ?> entry) {
            Map<String, Object> fields = new HashMap<>(Map.of("key", entry.getKey()));
            fields.put("value", entry.getValue());
            return fields;
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }

    /** Each part is a wildcard, a character, or one that {@code !} escapes. */
    static Pattern regex(List<String> parts, boolean anyCase) {
        String regex = parts.stream()
                .map(part -> part.equals("%") ? ".*" : part.equals("_") ? "." : Pattern.quote(part.replace("!", "")))
                .collect(Collectors.joining());
        return Pattern.compile(regex, Pattern.DOTALL | (anyCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0));
    }

    private static int order(Object a, Object b) {
        return a instanceof Number number
                ? Double.compare(number.doubleValue(), ((Number) b).doubleValue())
                : Arrays.compareUnsigned(Domain.bytes(a), Domain.bytes(b));
    }

    static boolean holds(Filter.Operator operator, int order) {
        return operator == Filter.Operator.NE
                ? order != 0
                : operator.symbol().contains(order < 0 ? "<" : order > 0 ? ">" : "=");
    }

    private static String sql(Object literal) {
        return literal instanceof Integer
                ? literal.toString()
                : "'" + literal + (literal instanceof Double ? "'::DOUBLE" : "'");
    }

    private static RandomExpression join(boolean all, List<RandomExpression> parts) {
        List<Filter> filters = parts.stream().map(RandomExpression::filter).toList();
        return new RandomExpression(
                all ? Filter.allOf(filters) : Filter.anyOf(filters),
                parts.stream().map(part -> "(" + part.duckDb + ")").collect(Collectors.joining(all ? " AND " : " OR ")),
                row -> fold(
                        all, parts.stream().map(part -> part.truth.apply(row)).toList()));
    }

    /** The AND of truths if {@code all}, else their OR. */
    static Boolean fold(boolean all, List<Boolean> truths) {
        return truths.contains(!all) ? Boolean.valueOf(!all) : truths.contains(null) ? null : Boolean.valueOf(all);
    }

    private RandomExpression not() {
        return new RandomExpression(
                filter.not(),
                "NOT (" + duckDb + ")",
                truth.andThen(value -> value == null ? null : Boolean.valueOf(!value)));
    }

    private RandomExpression is(Boolean wanted) {
        return new RandomExpression(
                wanted == null ? filter.isUnknown() : wanted ? filter.isTrue() : filter.isFalse(),
                "(" + duckDb + ") IS " + wanted,
                truth.andThen(value -> Objects.equals(value, wanted)));
    }

    /** The ids of the rows that match. */
    List<Long> matching(List<Map<String, Object>> rows) {
        return rows.stream()
                .filter(row -> Objects.equals(truth.apply(row), true))
                .map(row -> (Long) row.get("id"))
                .toList();
    }
}
