package dev.inlay.reader.predicate;

import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * A column's value for each of the rows or elements under test.
 *
 * @param slots where each has its value in the vector, or -1 if nowhere; null if each has it at its own position
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record InputValues(ColumnVector vector, int @Nullable [] slots) {
    /** The slot of a value, or -1 if it is null. */
    int slot(int position) {
        int slot = slots == null ? position : slots[position];
        long[] validity = vector.validity();
        return slot < 0 || (validity != null && !Bitmaps.get(validity, slot)) ? -1 : slot;
    }
}
