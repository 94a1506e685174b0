package dev.inlay.writer;

import dev.inlay.InvalidValueException;
import dev.inlay.metadata.SortingColumn;
import dev.inlay.schema.Column;
import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.ValueOrder;
import dev.inlay.writer.input.ColumnRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Holds a file's rows to the order that its footer will declare, since other engines skip their own sort on that word. */
final class SortOrderCheck {
    private final List<SortingColumn> keys;
    private final List<Column> columns;

    /** The keys of the last row so far, each as a vector of one slot; empty before the first row. */
    private final List<ColumnVector> last = new ArrayList<>();

    private @Nullable BatchBuilder lastRow;

    SortOrderCheck(List<SortingColumn> keys, List<Column> columns) {
        this.keys = keys;
        this.columns = columns;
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
        IntBinaryOperator[] withLast = new IntBinaryOperator[last.size()];
        IntBinaryOperator[] within = new IntBinaryOperator[keys.size()];
        for (int k = 0; k < within.length; k++) {
            ColumnRows leaf = leaves[keys.get(k).columnIndex()];
            within[k] = comparator(keys.get(k), leaf.vector(), leaf.present(), leaf);
            if (k < withLast.length) {
                withLast[k] = comparator(keys.get(k), last.get(k), last.get(k).validity(), leaf);
            }
        }
        check(withLast, 0, 0, firstRow);
        for (int row = 1; row < rows; row++) {
            check(within, row - 1, row, firstRow);
        }
        remember(leaves, rows - 1);
    }

    private void check(IntBinaryOperator[] comparators, int before, int row, long firstRow) {
        for (int k = 0; k < comparators.length; k++) {
            int order = comparators[k].applyAsInt(before, row);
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

    private void remember(ColumnRows[] leaves, int row) {
        if (lastRow == null) {
            List<Field> fields = new ArrayList<>();
            keys.forEach(key -> fields.add(Field.optional("key" + fields.size(), typeOf(key))));
            lastRow = new BatchBuilder(Schema.of(fields));
        }
        lastRow.clear();
        for (int k = 0; k < keys.size(); k++) {
            ColumnRows leaf = leaves[keys.get(k).columnIndex()];
            if (isPresent(leaf.present(), row)) {
                lastRow.column(k).appendRows(leaf.vector(), row, row + 1);
            } else {
                lastRow.column(k).appendNull();
            }
        }
        lastRow.endRow();
        last.clear();
        last.addAll(lastRow.build().columns());
    }

    private PrimitiveType typeOf(SortingColumn key) {
        return columns.get(key.columnIndex()).type();
    }

    private static boolean isPresent(long @Nullable [] present, int slot) {
        return present == null || Bitmaps.get(present, slot);
    }

    /** Compares a slot of {@code left} with one of {@code right}, in the key's direction and with its place for nulls. */
    private IntBinaryOperator comparator(
            SortingColumn key, ColumnVector left, long @Nullable [] leftPresent, ColumnRows right) {
        IntBinaryOperator values = ascending(typeOf(key), left, right.vector());
        long[] rightPresent = right.present();
        if (leftPresent == null && rightPresent == null && !key.descending()) {
            return values;
        }
        return (i, j) -> {
            boolean hasLeft = isPresent(leftPresent, i);
            boolean hasRight = isPresent(rightPresent, j);
            if (hasLeft && hasRight) {
                return key.descending() ? -values.applyAsInt(i, j) : values.applyAsInt(i, j);
            }
            return key.nullsFirst() ? Boolean.compare(hasLeft, hasRight) : Boolean.compare(hasRight, hasLeft);
        };
    }

    /** In the order of filters. Adding zero turns -0.0 into 0.0, and {@code compare} puts every NaN above the numbers. */
    private static IntBinaryOperator ascending(PrimitiveType type, ColumnVector left, ColumnVector right) {
        if (left instanceof IntVector a && right instanceof IntVector b) {
            int bias = type.isSigned() ? 0 : Integer.MIN_VALUE;
            return (i, j) -> Integer.compare(a.get(i) + bias, b.get(j) + bias);
        } else if (left instanceof LongVector a && right instanceof LongVector b) {
            long bias = type.isSigned() ? 0 : Long.MIN_VALUE;
            return (i, j) -> Long.compare(a.get(i) + bias, b.get(j) + bias);
        } else if (left instanceof FloatVector a && right instanceof FloatVector b) {
            return (i, j) -> Float.compare(a.get(i) + 0f, b.get(j) + 0f);
        } else if (left instanceof DoubleVector a && right instanceof DoubleVector b) {
            return (i, j) -> Double.compare(a.get(i) + 0d, b.get(j) + 0d);
        } else if (left instanceof BinaryVector a && right instanceof BinaryVector b) {
            ValueOrder order = type.precision() > 0 ? ValueOrder.SIGNED_BYTES : ValueOrder.BYTES;
            return (i, j) -> order.compare(a.array(), a.start(i), a.length(i), b.array(), b.start(j), b.length(j));
        }
        return (i, j) -> Boolean.compare(((BooleanVector) left).get(i), ((BooleanVector) right).get(j));
    }
}
