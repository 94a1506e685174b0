package dev.inlay.writer;

import dev.inlay.InvalidValueException;
import dev.inlay.metadata.SortingColumn;
import dev.inlay.schema.Column;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.VectorOrder;
import dev.inlay.writer.input.ColumnRows;
import java.util.Arrays;
import java.util.List;

/** Holds a file's rows to the order that its footer will declare, since other engines skip their own sort on that word. */
final class SortOrderCheck {
    private final List<SortingColumn> keys;
    private final List<Column> columns;
    private final VectorOrder[] orders;

    /** The keys of the last row so far, each as a vector of one slot; none before the first row. */
    private ColumnVector[] last = {};

    SortOrderCheck(List<SortingColumn> keys, List<Column> columns) {
        this.keys = keys;
        this.columns = columns;
        this.orders = new VectorOrder[keys.size()];
        for (int k = 0; k < orders.length; k++) {
            SortingColumn key = keys.get(k);
            orders[k] = new VectorOrder(columns.get(key.columnIndex()).type(), key.descending(), key.nullsFirst());
        }
    }

    /**
     * Accepts a batch that goes on in order after the {@code firstRow} rows before it.
     *
     * @throws InvalidValueException otherwise, having changed nothing
     */
    void add(ColumnRows[] leaves, int rows, long firstRow) {
        if (keys.isEmpty() || rows == 0) {
            return;
        }
        ColumnVector[] vectors = new ColumnVector[orders.length];
        for (int k = 0; k < vectors.length; k++) {
            ColumnRows leaf = leaves[keys.get(k).columnIndex()];
            vectors[k] = leaf.vector().withValidity(leaf.present());
        }
        check(last, 0, vectors, 0, firstRow);
        for (int row = 1; row < rows; row++) {
            check(vectors, row - 1, vectors, row, firstRow);
        }
        last = Arrays.stream(vectors).map(vector -> vector.take(rows - 1)).toArray(ColumnVector[]::new);
    }

    private void check(ColumnVector[] earlier, int before, ColumnVector[] vectors, int row, long firstRow) {
        for (int k = 0; k < earlier.length; k++) {
            int order = orders[k].compare(earlier[k], before, vectors[k], row);
            if (order < 0) {
                return;
            } else if (order > 0) {
                throw new InvalidValueException("Column '"
                        + columns.get(keys.get(k).columnIndex()) + "', row "
                        + (firstRow + row) + " of the file: it belongs before the previous row in the declared sort"
                        + " order; sort the rows, or declare no order");
            }
        }
    }
}
