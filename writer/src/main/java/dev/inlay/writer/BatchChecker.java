package dev.inlay.writer;

import dev.inlay.concurrent.Workers;
import dev.inlay.metadata.SortingColumn;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.writer.input.BatchValidator;
import dev.inlay.writer.input.ColumnRows;
import dev.inlay.writer.sort.KeyColumn;
import java.util.ArrayList;
import java.util.List;

/**
 * Does a writer's checks of batches ahead of time, for any file of one schema and options. Several threads may use it at
 * once. See {@link RowGroupWriter#fill}.
 */
public final class BatchChecker {
    final BatchValidator validator;
    final List<SortingColumn> sortOrder = new ArrayList<>();
    final SortOrderCheck order;
    private final boolean rangeChecks;

    private BatchChecker(Schema schema, WriteOptions options, boolean checksValues) {
        this.rangeChecks = options.rangeChecks();
        this.validator = new BatchValidator(
                schema, checksValues, rangeChecks, new Workers(options.threads(), options.executor()));
        for (SortKey key : options.sortOrder()) {
            int column = KeyColumn.leafOf(schema, key.column()).index();
            sortOrder.add(new SortingColumn(column, key.descending(), key.nullsFirst()));
        }
        this.order = new SortOrderCheck(sortOrder, validator.schema().columns());
    }

    /**
     * A checker that refuses what a writer would.
     *
     * @throws dev.inlay.SchemaException if Parquet cannot hold the schema, or it cannot have the declared sort order
     */
    public static BatchChecker of(Schema schema, WriteOptions options) {
        return new BatchChecker(schema, options, true);
    }

    /**
     * A checker for rows that a writer with these types and options has accepted already, and that were at most put in
     * another order since. It checks their nesting and their order, but does not look at each value again.
     */
    public static BatchChecker ofAcceptedRows(Schema schema, WriteOptions options) {
        return new BatchChecker(schema, options, false);
    }

    /**
     * Checks the values. A row that is out of the declared order is refused when the batch is written.
     *
     * @throws dev.inlay.InvalidValueException if a value does not fit its column
     * @throws dev.inlay.SchemaException if the batch's fields differ in name or type
     */
    public CheckedBatch check(Batch batch) {
        ColumnRows[] columns = validator.validate(batch);
        return new CheckedBatch(this, batch, columns, order.scan(columns, batch.rowCount()));
    }

    /** The rows as this checker accepts them, which takes no work if one with the same rules has. */
    CheckedBatch adopt(CheckedBatch rows) {
        BatchChecker other = rows.checker;
        boolean sameRules = other.rangeChecks == rangeChecks
                && other.sortOrder.equals(sortOrder)
                && other.validator.schema().equals(validator.schema());
        return sameRules ? rows : check(rows.batch);
    }
}
