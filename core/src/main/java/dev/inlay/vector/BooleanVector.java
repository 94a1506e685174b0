package dev.inlay.vector;

import dev.inlay.schema.Layout;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Booleans. */
public final class BooleanVector extends ColumnVector {
    private final boolean[] values;

    private BooleanVector(boolean[] values, int size, long @Nullable [] validity) {
        super(Layout.BOOLEANS, size, values.length, validity);
        this.values = values;
    }

    /** Wraps an array that has no nulls. */
    public static BooleanVector of(boolean... values) {
        return new BooleanVector(values, values.length, null);
    }

    /** Wraps the first {@code size} values, with a bitmap as in {@link #validity()}. */
    public static BooleanVector of(boolean[] values, int size, long @Nullable [] validity) {
        return new BooleanVector(values, size, validity);
    }

    public boolean get(int index) {
        return values[Objects.checkIndex(index, size())];
    }

    /** The backing array, valid from 0 to {@link #size()}. */
    public boolean[] array() {
        return values;
    }

    /** A copy of exactly {@link #size()} values. */
    public boolean[] toArray() {
        return Arrays.copyOf(values, size());
    }

    @Override
    public BooleanVector head(int count) {
        return (BooleanVector) super.head(count);
    }

    @Override
    public BooleanVector copy() {
        return (BooleanVector) super.copy();
    }

    @Override
    BooleanVector view(int count, long @Nullable [] validity) {
        return of(values, count, validity);
    }
}
