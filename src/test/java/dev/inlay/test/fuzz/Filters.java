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
import dev.inlay.schema.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Filters that statistics alone cannot answer, so that they reach bloom filters, dictionaries, indexes and pages. */
final class Filters {
    private Filters() {}

    /** One for each column, on the bounds of its first chunk. */
    static List<Filter> on(FileMetadata file, Random random) {
        List<Filter> filters = new ArrayList<>();
        for (Column column : file.schema().columns()) {
            boolean comparable =
                    column.maxRepetitionLevel() == 0 && column.type().kind() != Kind.INTERVAL;
            Statistics bounds = comparable ? bounds(file, column) : null;
            filters.add(bounds == null ? nullTest(column, random) : valueTest(col(column.path()), bounds, random));
        }
        return filters;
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
