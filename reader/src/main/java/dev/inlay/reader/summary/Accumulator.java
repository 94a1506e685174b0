package dev.inlay.reader.summary;

import dev.inlay.reader.engine.ValueBounds;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The state of one aggregate for all groups. Its result does not depend on the order in which rows are added, nor on
 * how they were divided among accumulators that are then merged. For one thread.
 */
abstract class Accumulator {
    /** Makes room for this many groups, which is no fewer than before. */
    abstract void grow(int capacity);

    /** Adds a batch's values. Numbers in null slots are zero, as in all vectors of a scan. */
    abstract void add(ColumnVector values, GroupedRows rows);

    /** Whether the bounds of a row group tell all that its values would add. */
    boolean isAnsweredBy(ValueBounds bounds) {
        return bounds.isAllNull();
    }

    /** Adds a row group of one group, whose bounds {@link #isAnsweredBy answer} this. */
    void add(ValueBounds bounds, int group) {}

    /** Adds group {@code from[i]} of an accumulator of the same aggregate to group {@code to[i]}, for all of {@code from}. */
    abstract void merge(Accumulator other, int[] from, int[] to);

    abstract ColumnVector results(int[] groups);

    abstract long byteCount();

    /** The bitmap in which slot {@code i} has a value if {@code ids[i]} does; null if all have. */
    static long @Nullable [] validity(int[] ids, IntPredicate hasValue) {
        long[] validity = new long[Bitmaps.words(ids.length)];
        for (int i = 0; i < ids.length; i++) {
            if (hasValue.test(ids[i])) {
                Bitmaps.set(validity, i);
            }
        }
        return Bitmaps.count(validity, 0, ids.length) == ids.length ? null : validity;
    }
}
