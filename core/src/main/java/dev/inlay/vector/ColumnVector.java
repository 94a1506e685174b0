package dev.inlay.vector;

import dev.inlay.schema.Layout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of one field for a run of rows: a view of arrays that it does not copy. In vectors that Inlay makes, null
 * slots hold zero or have length 0; in vectors that it is given, they may hold anything.
 */
public abstract sealed class ColumnVector
        permits BooleanVector,
                IntVector,
                LongVector,
                FloatVector,
                DoubleVector,
                BinaryVector,
                ListVector,
                MapVector,
                StructVector {
    private final Layout layout;
    private final int size;
    private final long @Nullable [] validity;

    ColumnVector(Layout layout, int size, int capacity, long @Nullable [] validity) {
        if (size < 0 || size > capacity || (validity != null && validity.length < Bitmaps.words(size))) {
            throw new IllegalArgumentException("The arrays are too short for a vector of " + size + " values");
        }
        this.layout = layout;
        this.size = size;
        this.validity = validity;
    }

    /** The validity bitmap in which slot {@code i} is null where {@code nulls[i]}. */
    public static long[] validityFromNulls(boolean... nulls) {
        long[] validity = new long[Bitmaps.words(nulls.length)];
        for (int i = 0; i < nulls.length; i++) {
            validity[i >>> 6] |= (nulls[i] ? 0L : 1L) << i;
        }
        return validity;
    }

    public final Layout layout() {
        return layout;
    }

    public final int size() {
        return size;
    }

    public final boolean isNull(int index) {
        Objects.checkIndex(index, size);
        return validity != null && !Bitmaps.get(validity, index);
    }

    /**
     * Bit {@code i % 64} of word {@code i / 64} is set where slot {@code i} holds a value; bits past {@link #size()} mean
     * nothing. Null stands for a bitmap with every bit set.
     */
    public final long @Nullable [] validity() {
        return validity;
    }

    /** Counts the null slots. */
    public final int nullCount() {
        return validity == null ? 0 : size - Bitmaps.count(validity, 0, size);
    }

    /** A view of the first {@code count} slots. */
    public ColumnVector head(int count) {
        return view(Objects.checkIndex(count, size + 1), validity);
    }

    /** The same values in memory of their own. Binaries keep a dictionary if that takes less room than their values. */
    public ColumnVector copy() {
        return slice(0, size);
    }

    /** A {@link #copy} of the slots from {@code from} up to {@code to}. */
    public final ColumnVector slice(int from, int to) {
        return Gather.slice(this, from, to);
    }

    /** A {@link #copy} of these slots, in the order given. A slot may be named more than once. */
    public final ColumnVector take(int... slots) {
        return Gather.take(this, slots);
    }

    /** A view of the same values with another {@link #validity()}, which may add nulls but must keep those there are. */
    public final ColumnVector withValidity(long @Nullable [] bitmap) {
        return view(size, bitmap);
    }

    /** As {@link Batch#byteCount(int, int)}, for this vector alone. */
    public final long byteCount(int from, int to) {
        Objects.checkFromToIndex(from, to, size);
        return Footprint.of(this, from, to, false);
    }

    abstract ColumnVector view(int count, long @Nullable [] validity);
}
