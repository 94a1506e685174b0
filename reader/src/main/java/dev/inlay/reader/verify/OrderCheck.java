package dev.inlay.reader.verify;

import dev.inlay.metadata.RowGroup;
import dev.inlay.metadata.SortingColumn;
import dev.inlay.schema.Column;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ValueOrder;
import dev.inlay.vector.VectorOrder;
import java.util.ArrayList;
import java.util.List;

/** Checks the sort order that a row group claims against its rows. The format gives NaN no place, so it passes anywhere. */
final class OrderCheck {
    private record Key(SortingColumn sorting, VectorOrder order) {}

    private final RowGroup group;
    private final Verification findings;
    private final List<Key> keys = new ArrayList<>();

    /** A copy of the keys of the last row so far, which outlives its batch. */
    private List<ColumnVector> last = List.of();

    private long row;

    OrderCheck(RowGroup group, List<Column> columns, Verification findings) {
        this.group = group;
        this.findings = findings;
        for (SortingColumn sorting : group.sortingColumns()) {
            Column column = columns.get(sorting.columnIndex());
            if (column.maxRepetitionLevel() > 0 || ValueOrder.of(column.type()) == ValueOrder.UNDEFINED) {
                break;
            }
            keys.add(new Key(sorting, new VectorOrder(column.type(), sorting.descending(), sorting.nullsFirst())));
        }
    }

    void add(List<LeafValues> leaves, int from, int to) {
        List<ColumnVector> values = keys.stream()
                .map(key -> leaves.get(key.sorting().columnIndex()).values())
                .toList();
        for (int i = from; i < to && !keys.isEmpty(); i++, row++) {
            if (row > 0 && !(i == from ? isInOrder(last, 0, values, i) : isInOrder(values, i - 1, values, i))) {
                findings.problem(group + ": the rows are said to be sorted, but row " + row + " is out of order");
                keys.clear();
            }
        }
        last = values.stream().map(vector -> vector.slice(to - 1, to)).toList();
    }

    private boolean isInOrder(List<ColumnVector> earlier, int i, List<ColumnVector> later, int j) {
        for (int k = 0; k < keys.size(); k++) {
            ColumnVector a = earlier.get(k);
            ColumnVector b = later.get(k);
            if (a.isNull(i) == b.isNull(j) && (StoredValues.isNaN(a, i) || StoredValues.isNaN(b, j))) {
                return true;
            }
            int sign = keys.get(k).order().compare(a, i, b, j);
            if (sign != 0) {
                return sign < 0;
            }
        }
        return true;
    }
}
