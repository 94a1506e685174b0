package dev.inlay.reader.predicate;

import dev.inlay.schema.Column;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.LongVector;
import org.jspecify.annotations.Nullable;

/**
 * The decoded columns of some rows, for a predicate to test. A field within lists or maps has a slot for each element of
 * the innermost; the {@code size} that is passed is its number of slots.
 */
public interface TestedColumns {
    /** Overwrites the first {@code size} bits of {@code matches}. A dictionary's entries are tested, rather than its uses. */
    void test(ValueTest test, int size, long[] matches);

    ColumnVector values(Column column, int size);

    /** The bitmap of the field at {@code depth} of the column's fields, or null if none of its slots is null. */
    long @Nullable [] validity(Column column, int depth, int size);

    /** The offsets of the list or map at {@code depth} of the column's fields. */
    int[] offsets(Column column, int depth, int size);

    LongVector rowNumbers();

    /** Room for a bit for each row. Each depth of a predicate's tree has its own. */
    long[] bitmap(int depth);
}
