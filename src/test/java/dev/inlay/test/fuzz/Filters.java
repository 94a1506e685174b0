package dev.inlay.test.fuzz;

import static dev.inlay.filter.Filter.col;

import dev.inlay.ParquetException;
import dev.inlay.filter.Filter;
import dev.inlay.filter.FilterColumn;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.Statistics;
import dev.inlay.schema.Column;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.ListType;
import dev.inlay.schema.MapType;
import dev.inlay.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** Filters that statistics alone cannot answer, so that they reach bloom filters, dictionaries, indexes and pages. */
final class Filters {
    private Filters() {}

    /** One for each column, on the bounds of its first chunk. */
    static List<Filter> on(FileMetadata file, Random random) {
        List<Filter> filters = new ArrayList<>();
        for (Column column : file.schema().columns()) {
            Statistics bounds = column.type().kind() != Kind.INTERVAL ? bounds(file, column) : null;
            filters.add(
                    bounds == null
                            ? nullTest(column, random)
                            : reach(column, leaf -> valueTest(leaf, bounds, random), 0, List.of()));
        }
        return filters;
    }

    /** Tests a leaf through each list and map on its way. The {@code names} lead to the field before {@code depth}. */
    private static Filter reach(Column column, Function<FilterColumn, Filter> test, int depth, List<String> names) {
        List<Field> fields = column.fields();
        Type parent = depth == 0 ? null : fields.get(depth - 1).type();
        if (depth == fields.size()) {
            return test.apply(col(ColumnPath.of(names)));
        } else if (parent instanceof ListType || parent instanceof MapType) {
            List<String> inner = parent instanceof MapType map
                    ? List.of("x", map.key().equals(fields.get(depth)) ? "key" : "value")
                    : List.of("x");
            return col(ColumnPath.of(names)).anyMatch("x", reach(column, test, depth + 1, inner));
        }
        return reach(
                column,
                test,
                depth + 1,
                Stream.concat(names.stream(), Stream.of(fields.get(depth).name()))
                        .toList());
    }

    private static Statistics bounds(FileMetadata file, Column column) {
        try {
            ColumnChunk chunk =
                    file.rowGroups().isEmpty() ? null : file.rowGroups().get(0).chunk(column);
            Statistics statistics = chunk == null ? null : chunk.statistics();
            return statistics != null && statistics.min() != null && statistics.max() != null ? statistics : null;
        } catch (ParquetException damaged) {
            return null;
        }
    }

    private static Filter nullTest(Column column, Random random) {
        FilterColumn top = col(ColumnPath.of(List.of(column.fields().get(0).name())));
        return random.nextBoolean() ? top.isNull() : top.isNotNull();
    }

    private static Filter valueTest(FilterColumn column, Statistics bounds, Random random) {
        return switch (random.nextInt(6)) {
            case 0 -> column.eq(bounds.max());
            case 1 -> column.ne(bounds.min());
            case 2 -> column.gt(bounds.min());
            case 3 -> column.in(bounds.min(), bounds.max());
            case 4 -> column.between(bounds.min(), bounds.min()).or(column.isNull());
            default -> column.lt(bounds.max());
        };
    }
}
