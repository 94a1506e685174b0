package dev.inlay.reader.verify;

import dev.inlay.metadata.RowGroup;
import dev.inlay.metadata.SortingColumn;
import dev.inlay.schema.Column;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds the sort order that a row group claims against its rows. The format gives NaN no place, so it passes anywhere. */
final class OrderCheck {
    private record Key(SortingColumn sorting, PlainValues plain, ValueOrder order) {}

    private final RowGroup group;
    private final Verification findings;
    private final List<Key> keys = new ArrayList<>();

    /** The keys of the last row of the batch before, plain-encoded. */
    private final List<byte @Nullable []> last = new ArrayList<>();

    private long row;

    OrderCheck(RowGroup group, List<Column> columns, Verification findings) {
        this.group = group;
        this.findings = findings;
        for (SortingColumn sorting : group.sortingColumns()) {
            Column column = columns.get(sorting.columnIndex());
            ValueOrder order = ValueOrder.of(column.type());
            if (column.maxRepetitionLevel() > 0 || order == ValueOrder.UNDEFINED) {
                break;
            }
            keys.add(new Key(sorting, new PlainValues(column.type()), order));
        }
    }

    void add(List<LeafValues> leaves, int from, int to) {
        for (int i = from; i < to && !keys.isEmpty(); i++, row++) {
            if (!isInOrder(leaves, i, i == from)) {
                findings.problem(group + ": the rows are said to be sorted, but row " + row + " is out of order");
                keys.clear();
            }
        }
        last.clear();
        for (Key key : keys) {
            ColumnVector values = leaves.get(key.sorting().columnIndex()).values();
            if (PlainValues.isNaN(values, to - 1)) {
                break;
            }
            last.add(values.isNull(to - 1) ? null : key.plain().encode(values, to - 1));
        }
    }

    private boolean isInOrder(List<LeafValues> leaves, int slot, boolean first) {
        for (int k = 0; k < (first ? last.size() : keys.size()); k++) {
            Key key = keys.get(k);
            ColumnVector values = leaves.get(key.sorting().columnIndex()).values();
            byte[] kept = first ? last.get(k) : null;
            boolean wasNull = first ? kept == null : values.isNull(slot - 1);
            if (wasNull != values.isNull(slot)) {
                return wasNull == key.sorting().nullsFirst();
            } else if (PlainValues.isNaN(values, slot) || (!first && PlainValues.isNaN(values, slot - 1))) {
                return true;
            }
            int step = wasNull ? 0 : step(key, kept, values, slot);
            if (step != 0) {
                return (step < 0) == key.sorting().descending();
            }
        }
        return true;
    }

    /** The sign of the change to a slot's value from the one before, which is {@code kept} if the batch lacks it. */
    private static int step(Key key, byte @Nullable [] kept, ColumnVector values, int slot) {
        if (kept != null) {
            return key.order().compare(key.plain().encode(values, slot), kept);
        }
        return key.plain().isLess(values, slot - 1, slot) ? 1 : key.plain().isLess(values, slot, slot - 1) ? -1 : 0;
    }
}
