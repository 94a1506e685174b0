package dev.inlay.vector;

import dev.inlay.schema.Layout;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Integers of up to 32 bits (unsigned ones as raw bits), days since 1970, and times in milliseconds. */
public final class IntVector extends ColumnVector {
    private final int[] values;

    private IntVector(int[] values, int size, long @Nullable [] validity) {
        super(Layout.INTS, size, values.length, validity);
        this.values = values;
    }

    /** Wraps an array that has no nulls. */
    public static IntVector of(int... values) {
        return new IntVector(values, values.length, null);
    }

    /** Wraps the first {@code size} values, with a bitmap as in {@link #validity()}. */
    public static IntVector of(int[] values, int size, long @Nullable [] validity) {
        return new IntVector(values, size, validity);
    }

    /** The value in a slot; from a scan, 0 if it is null. */
    public int get(int index) {
        return values[Objects.checkIndex(index, size())];
    }

    /** The backing array, valid from 0 to {@link #size()}. */
    public int[] array() {
        return values;
    }

    /** A copy of exactly {@link #size()} values. */
    public int[] toArray() {
        return Arrays.copyOf(values, size());
    }

    @Override
    public IntVector head(int count) {
        return (IntVector) super.head(count);
    }

    @Override
    public IntVector copy() {
        return (IntVector) super.copy();
    }

    @Override
    IntVector view(int count, long @Nullable [] validity) {
        return of(values, count, validity);
    }
}
