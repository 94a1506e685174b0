package dev.inlay.writer;

import dev.inlay.schema.ColumnPath;

/** One column of the order that a file's rows are declared to be in. */
public record SortKey(ColumnPath column, boolean descending, boolean nullsFirst) {
    /** Ascending, with nulls last. */
    public static SortKey ascending(String column) {
        return new SortKey(ColumnPath.parse(column), false, false);
    }

    /** Descending, with nulls last. */
    public static SortKey descending(String column) {
        return new SortKey(ColumnPath.parse(column), true, false);
    }

    /** The same direction, with nulls before all values. */
    public SortKey withNullsFirst() {
        return new SortKey(column, descending, true);
    }
}
