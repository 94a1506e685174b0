package dev.inlay.reader.summary;

import dev.inlay.vector.ColumnVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in the order of top, where rows with equal keys keep the order of the input. It is that of a row, or the best
 * that some unread rows can have.
 *
 * @param keys vectors of one slot; null for a key that is not known, which comes before all values
 * @param file the position of the row's file in the input
 */
record Rank(List<@Nullable ColumnVector> keys, int file, long row) {
    static int compare(List<OrderKey> order, Rank a, Rank b) {
        for (int key = 0; key < order.size(); key++) {
            ColumnVector left = a.keys.get(key);
            ColumnVector right = b.keys.get(key);
            int comparison = left == null || right == null
                    ? Boolean.compare(left != null, right != null)
                    : order.get(key).order().compare(left, 0, right, 0);
            if (comparison != 0) {
                return comparison;
            }
        }
        return b.comparePosition(a.file, a.row);
    }

    /** Negative if a row at this position in the input comes before this rank's. */
    int comparePosition(int otherFile, long otherRow) {
        return otherFile != file ? Integer.compare(otherFile, file) : Long.compare(otherRow, row);
    }
}
