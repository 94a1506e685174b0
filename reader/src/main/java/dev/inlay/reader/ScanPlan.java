package dev.inlay.reader;

import dev.inlay.filter.Filter;
import dev.inlay.reader.engine.PruningStages;
import dev.inlay.reader.engine.Query;
import dev.inlay.schema.Column;
import dev.inlay.schema.ColumnPath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a scan would read. The last stage is an upper bound: the filter's own columns may rule out more pages of the
 * others, and a limit may end the scan early.
 *
 * @param columns the leaf columns that are returned
 * @param filterColumns the columns that the filter tests, which are read first
 * @param filesPruned the files ruled out by their partition values, which no stage counts
 * @param stages the first is all there is; each later one is what is left after one kind of pruning
 * @param limit {@code Long.MAX_VALUE} if there is none
 */
public record ScanPlan(
        List<ColumnPath> columns,
        List<ColumnPath> filterColumns,
        @Nullable Filter filter,
        long offset,
        long limit,
        int filesPruned,
        List<Stage> stages) {
    /** What is left to read. Pages are data pages and bytes are compressed, both of the scan's columns only. */
    public record Stage(String name, long files, long rowGroups, long rows, long pages, long bytes) {}

    static ScanPlan of(Query query) throws IOException {
        PruningStages pruning = PruningStages.of(query);
        List<Stage> stages = new ArrayList<>();
        for (PruningStages.Stage left : pruning.stages()) {
            stages.add(new Stage(left.name, left.files, left.rowGroups, left.rows, left.pages, left.bytes));
        }
        Filter filter = query.filter();
        return new ScanPlan(
                query.selected().columns().stream().map(Column::path).toList(),
                filter == null ? List.of() : filter.columns(),
                filter,
                query.offset(),
                query.limit(),
                pruning.filesPruned,
                List.copyOf(stages));
    }

    /** The last stage. */
    public Stage toRead() {
        return stages.get(stages.size() - 1);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("Columns: " + names(columns) + "\n");
        if (filter != null) {
            text.append("Filter:  " + filter + "\n").append("Tests:   " + names(filterColumns) + "\n");
        }
        text.append(offset > 0 ? "Offset:  " + offset + "\n" : "");
        text.append(limit < Long.MAX_VALUE ? "Limit:   " + limit + "\n" : "");
        text.append(
                filesPruned > 0
                        ? "Partitions rule out " + filesPruned + (filesPruned == 1 ? " file\n" : " files\n")
                        : "");
        text.append(String.format(
                Locale.ROOT, "\n%-20s %7s %11s %15s %11s %15s", "", "files", "row groups", "rows", "pages", "bytes"));
        for (Stage stage : stages) {
            text.append(String.format(
                    Locale.ROOT,
                    "\n%-20s %,7d %,11d %,15d %,11d %,15d",
                    stage.name(),
                    stage.files(),
                    stage.rowGroups(),
                    stage.rows(),
                    stage.pages(),
                    stage.bytes()));
        }
        return text.toString();
    }

    private static String names(List<ColumnPath> paths) {
        return paths.isEmpty()
                ? "none"
                : paths.stream().map(ColumnPath::toString).collect(Collectors.joining(", "));
    }
}
