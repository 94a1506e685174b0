package dev.inlay.test.filter;

import static dev.inlay.filter.Filter.col;

import dev.inlay.filter.Filter;
import dev.inlay.filter.FilterColumn;
import dev.inlay.schema.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * A filter, and beside it a row-by-row evaluation that shares no code with the library.
 *
 * @param truth 1 for true, -1 for false and 0 for unknown, so that AND is the minimum and OR the maximum
 */
record RandomFilter(Filter filter, ToIntFunction<Map<String, Object>> truth) {
    static RandomFilter of(Random random, Map<String, Domain> domains) {
        List<String> paths = List.copyOf(domains.keySet());
        // Few columns, so that tests on the same one often meet.
        List<String> chosen = random.ints(1 + random.nextInt(3), 0, paths.size())
                .mapToObj(paths::get)
                .toList();
        return tree(random, domains, chosen, random.nextInt(4));
    }

    boolean matches(Map<String, Object> row) {
        return truth.applyAsInt(row) > 0;
    }

    private static RandomFilter tree(Random random, Map<String, Domain> domains, List<String> paths, int depth) {
        if (depth == 0) {
            String path = paths.get(random.nextInt(paths.size()));
            return random.nextInt(7) == 0 ? nullTest(random, path) : valueTest(random, path, domains.get(path));
        }
        RandomFilter a = tree(random, domains, paths, depth - 1);
        RandomFilter b = tree(random, domains, paths, random.nextInt(depth));
        return switch (random.nextInt(5)) {
            case 0 -> new RandomFilter(a.filter.not(), row -> -a.truth.applyAsInt(row));
            case 1, 2 ->
                new RandomFilter(
                        a.filter.and(b.filter), row -> Math.min(a.truth.applyAsInt(row), b.truth.applyAsInt(row)));
            default ->
                new RandomFilter(
                        a.filter.or(b.filter), row -> Math.max(a.truth.applyAsInt(row), b.truth.applyAsInt(row)));
        };
    }

    private static RandomFilter nullTest(Random random, String leaf) {
        String path = List.of(leaf, leaf, "s", "s.t", "s.tags").get(random.nextInt(5));
        String[] names = path.split("\\.", -1);
        return random.nextBoolean()
                ? new RandomFilter(col(path).isNull(), row -> valueAt(row, names) == null ? 1 : -1)
                : new RandomFilter(col(path).isNotNull(), row -> valueAt(row, names) == null ? -1 : 1);
    }

    private static RandomFilter valueTest(Random random, String path, Domain domain) {
        FilterColumn column = col(path);
        Object x = domain.literal(random);
        Object y = domain.literal(random);
        List<Object> list = Stream.generate(() -> domain.literal(random))
                .limit(random.nextInt(random.nextBoolean() ? 4 : 40))
                .toList();
        Predicate<Object> listed = value -> list.stream().anyMatch(item -> domain.compare(value, item) == 0);
        boolean hasPrefixes =
                domain.type().kind() == Kind.STRING || domain.type().kind() == Kind.BINARY;
        return switch (random.nextInt(hasPrefixes ? 12 : 9)) {
            case 0 -> test(column.eq(x), path, value -> domain.compare(value, x) == 0);
            case 1 -> test(column.ne(x), path, value -> domain.compare(value, x) != 0);
            case 2 -> test(column.lt(x), path, value -> domain.compare(value, x) < 0);
            case 3 -> test(column.le(x), path, value -> domain.compare(value, x) <= 0);
            case 4 -> test(column.gt(x), path, value -> domain.compare(value, x) > 0);
            case 5 -> test(column.ge(x), path, value -> domain.compare(value, x) >= 0);
            case 6 ->
                test(
                        column.between(x, y),
                        path,
                        value -> domain.compare(value, x) >= 0 && domain.compare(value, y) <= 0);
            case 7 -> test(column.in(list), path, listed);
            case 8 -> test(column.notIn(list), path, listed.negate());
            default -> prefixTest(random, path, x);
        };
    }

    private static RandomFilter prefixTest(Random random, String path, Object whole) {
        if (whole instanceof String text) {
            String prefix = text.substring(
                    0, text.offsetByCodePoints(0, random.nextInt(text.codePointCount(0, text.length()) + 1)));
            return test(col(path).startsWith(prefix), path, value -> ((String) value).startsWith(prefix));
        }
        byte[] prefix = Arrays.copyOf((byte[]) whole, random.nextInt(3));
        return test(
                col(path).startsWith(prefix),
                path,
                value -> ((byte[]) value).length >= prefix.length
                        && Arrays.equals(Arrays.copyOf((byte[]) value, prefix.length), prefix));
    }

    private static RandomFilter test(Filter filter, String path, Predicate<Object> holds) {
        String[] names = path.split("\\.", -1);
        return new RandomFilter(filter, row -> {
            Object value = valueAt(row, names);
            return value == null ? 0 : holds.test(value) ? 1 : -1;
        });
    }

    static Object valueAt(Map<String, Object> row, String[] names) {
        Object value = row;
        for (int i = 0; i < names.length && value != null; i++) {
            value = ((Map<?, ?>) value).get(names[i]);
        }
        return value;
    }
}
