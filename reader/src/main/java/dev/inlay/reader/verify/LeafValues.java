package dev.inlay.reader.verify;

import dev.inlay.vector.Batch;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.util.ArrayList;
import java.util.List;

/**
 * The values of a leaf column in a batch.
 *
 * @param lists the lists around them, outermost first
 */
record LeafValues(ColumnVector values, List<ListVector> lists) {
    /** The leaves in the order of the schema's columns. */
    static List<LeafValues> allOf(Batch batch) {
        List<LeafValues> leaves = new ArrayList<>();
        for (ColumnVector column : batch.columns()) {
            collect(column, List.of(), leaves);
        }
        return leaves;
    }

    private static void collect(ColumnVector vector, List<ListVector> lists, List<LeafValues> leaves) {
        if (vector instanceof StructVector structs) {
            structs.fields().forEach(field -> collect(field, lists, leaves));
        } else if (vector instanceof MapVector maps) {
            collect(maps.entries(), lists, leaves);
        } else if (vector instanceof ListVector list) {
            List<ListVector> deeper = new ArrayList<>(lists);
            deeper.add(list);
            collect(list.elements(), deeper, leaves);
        } else {
            leaves.add(new LeafValues(vector, lists));
        }
    }

    /** Where a row's values begin; for the batch's row count, where the last row's end. */
    int slot(int row) {
        int slot = row;
        for (ListVector list : lists) {
            slot = list.offsets()[slot];
        }
        return slot;
    }

    /** How many levels the rows take in a page: one for each value or null, and one for each list without elements. */
    int levels(int from, int to) {
        int bare = 0;
        for (ListVector list : lists) {
            int[] offsets = list.offsets();
            for (int slot = from; slot < to; slot++) {
                bare += offsets[slot] == offsets[slot + 1] ? 1 : 0;
            }
            from = offsets[from];
            to = offsets[to];
        }
        return bare + to - from;
    }

    /** The end of the rows from {@code from} on that begin within so many levels, or {@code to} if that comes first. */
    int endOfRows(int from, int to, long levels) {
        if (lists.isEmpty()) {
            return from + (int) Math.min(to - from, levels);
        }
        int end = from;
        for (long left = levels; end < to && left > 0; end++) {
            left -= levels(end, end + 1);
        }
        return end;
    }
}
