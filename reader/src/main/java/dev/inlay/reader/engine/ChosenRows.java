package dev.inlay.reader.engine;

import dev.inlay.reader.predicate.RowRanges;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.Schema;
import java.util.Arrays;
import java.util.List;

/** A file of which just some rows are read, and so just their pages. Immutable. */
final class ChosenRows extends ForwardingFile {
    private final long[] rows;

    /** The {@code rows} are row numbers in the file, which ascend and do not repeat. */
    ChosenRows(SourceFile file, long[] rows) {
        super(file);
        this.rows = rows;
    }

    /** The query that returns these rows in their order, whatever filter, offset and limit {@code query} has. */
    static Query query(Query query, Schema selected, List<ChosenRows> files) {
        return new Query(
                new ChosenFiles(query.source(), files),
                query.settings(),
                query.view(),
                selected,
                List.of(),
                0,
                Long.MAX_VALUE);
    }

    /** How many of the chosen rows lie before a row. That is also the index of the first that does not. */
    int countBefore(long row) {
        int found = Arrays.binarySearch(rows, row);
        return found >= 0 ? found : -found - 1;
    }

    long row(int index) {
        return rows[index];
    }

    /** Those from {@code start} up to {@code end}, counted from {@code start}. */
    RowRanges between(long start, long end) {
        RowRanges.Builder ranges = new RowRanges.Builder();
        for (int i = countBefore(start); i < rows.length && rows[i] < end; i++) {
            ranges.add(rows[i] - start, rows[i] - start + 1);
        }
        return ranges.build();
    }
}
