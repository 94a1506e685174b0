package dev.inlay.writer.sort;

import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Takes any number of rows, and gives them back in order. Equal rows stay in the order in which they came. */
public sealed interface Sorter extends BatchSink, Closeable permits MergeSorter, ZOrderSorter {
    /** A sorter by keys that are {@code interleaved} into a Z-order, or else of which the first decides. */
    static Sorter of(Schema schema, List<KeyColumn> keys, boolean interleaved, Workspace workspace) {
        return interleaved
                ? new ZOrderSorter(schema, keys, workspace)
                : new MergeSorter(schema, batch -> KeyColumn.encode(keys, batch), workspace);
    }

    /** Sorts rows that can be read twice, which spares a Z-order from holding them while it samples them. */
    static void sort(BatchSource rows, List<KeyColumn> keys, boolean interleaved, Workspace workspace, BatchSink sink)
            throws IOException {
        try (Sorter sorter = interleaved
                ? new MergeSorter(rows.schema(), new ZOrder(keys, rows), workspace)
                : of(rows.schema(), keys, false, workspace)) {
            rows.forEachBatch(sorter);
            sorter.finish(sink);
        }
    }

    /** About how much memory the rows would take. */
    long bytes();

    /** Passes on the rows so far in order, and keeps them. */
    void replay(BatchSink sink) throws IOException;

    /** Passes on all rows in order. After that it can only be closed. */
    default void finish(BatchSink sink) throws IOException {
        replay(sink);
    }
}
