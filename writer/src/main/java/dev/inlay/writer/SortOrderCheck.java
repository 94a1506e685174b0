package dev.inlay.writer;

import dev.inlay.InvalidValueException;
import dev.inlay.metadata.SortingColumn;
import dev.inlay.schema.Column;
import dev.inlay.vector.BinaryVector;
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
        // The keys are gone through one at a time, each for the rows that the ones before it have left level.
        boolean[] settled = new boolean[rows];
        settled[0] = last.length == 0;
        int firstFault = rows;
        int faultyKey = 0;
        for (int k = 0; k < vectors.length; k++) {
            ColumnRows leaf = leaves[keys.get(k).columnIndex()];
            vectors[k] = leaf.vector().withValidity(leaf.present());
            int fault = firstFault(k, vectors[k], settled, firstFault);
            faultyKey = fault < firstFault ? k : faultyKey;
            firstFault = fault;
        }
        if (firstFault < rows) {
            throw new InvalidValueException("Column '"
                    + columns.get(keys.get(faultyKey).columnIndex()) + "', row "
                    + (firstRow + firstFault) + " of the file: it belongs before the previous row in the declared sort"
                    + " order; sort the rows, or declare no order");
        }
        last = Arrays.stream(vectors).map(vector -> vector.take(rows - 1)).toArray(ColumnVector[]::new);
    }

    /** The first row whose key {@code k} puts it before the previous row, or else {@code end}. */
    private int firstFault(int k, ColumnVector vector, boolean[] settled, int end) {
        long[] numbers = vector instanceof BinaryVector ? null : orders[k].keys(vector);
        int direction = keys.get(k).descending() ? -1 : 1;
        for (int row = 0; row < end; row++) {
            if (settled[row]) {
                continue;
            }
            int step;
            if (row == 0) {
                step = orders[k].compare(last[k], 0, vector, 0);
            } else if (numbers == null || vector.isNull(row - 1) || vector.isNull(row)) {
                step = orders[k].compare(vector, row - 1, vector, row);
            } else {
                step = direction * Long.compare(numbers[row - 1], numbers[row]);
            }
            if (step > 0) {
                return row;
            }
            settled[row] = step < 0;
        }
        return end;
    }
}
