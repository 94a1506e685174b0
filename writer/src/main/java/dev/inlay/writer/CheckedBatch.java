package dev.inlay.writer;

import dev.inlay.vector.Batch;
import dev.inlay.writer.input.ColumnRows;
import org.jspecify.annotations.Nullable;

/** A batch that a {@link BatchChecker} has accepted. It shares the batch's arrays, which must not change. */
public final class CheckedBatch {
    final BatchChecker checker;
    final Batch batch;
    final ColumnRows[] columns;

    /** Null if there are no rows, or no order is declared. */
    final SortOrderCheck.@Nullable Span order;

    private long weight = -1;

    CheckedBatch(BatchChecker checker, Batch batch, ColumnRows[] columns, SortOrderCheck.@Nullable Span order) {
        this.checker = checker;
        this.batch = batch;
        this.columns = columns;
        this.order = order;
    }

    /** The weight of all rows. Only some writers need it, so it is found on first use. */
    long weight() {
        weight = weight < 0 ? ColumnRows.weight(columns, 0, batch.rowCount()) : weight;
        return weight;
    }
}
