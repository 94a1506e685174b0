package dev.inlay.vector;

import dev.inlay.schema.Layout;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** FLOAT and FLOAT16 values. */
public final class FloatVector extends ColumnVector {
    private final float[] values;

    private FloatVector(float[] values, int size, long @Nullable [] validity) {
        super(Layout.FLOATS, size, values.length, validity);
        this.values = values;
    }

    /** Wraps an array that has no nulls. */
    public static FloatVector of(float... values) {
        return new FloatVector(values, values.length, null);
    }

    /** Wraps the first {@code size} values, with a bitmap as in {@link #validity()}. */
    public static FloatVector of(float[] values, int size, long @Nullable [] validity) {
        return new FloatVector(values, size, validity);
    }

    /** The value in a slot; from a scan, 0 if it is null. */
    public float get(int index) {
        return values[Objects.checkIndex(index, size())];
    }

    /** The backing array, valid from 0 to {@link #size()}. */
    public float[] array() {
        return values;
    }

    /** A copy of exactly {@link #size()} values. */
    public float[] toArray() {
        return Arrays.copyOf(values, size());
    }

    @Override
    public FloatVector head(int count) {
        return (FloatVector) super.head(count);
    }

    @Override
    public FloatVector copy() {
        return (FloatVector) super.copy();
    }

    @Override
    FloatVector view(int count, long @Nullable [] validity) {
        return of(values, count, validity);
    }
}
