package dev.inlay.vector;

import dev.inlay.schema.Layout;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** DOUBLE values. */
public final class DoubleVector extends ColumnVector {
    private final double[] values;

    private DoubleVector(double[] values, int size, long @Nullable [] validity) {
        super(Layout.DOUBLES, size, values.length, validity);
        this.values = values;
    }

    /** Wraps an array that has no nulls. */
    public static DoubleVector of(double... values) {
        return new DoubleVector(values, values.length, null);
    }

    /** Wraps the first {@code size} values, with a bitmap as in {@link #validity()}. */
    public static DoubleVector of(double[] values, int size, long @Nullable [] validity) {
        return new DoubleVector(values, size, validity);
    }

    /** The value in a slot; from a scan, 0 if it is null. */
    public double get(int index) {
        return values[Objects.checkIndex(index, size())];
    }

    /** The backing array, valid from 0 to {@link #size()}. */
    public double[] array() {
        return values;
    }

    /** A copy of exactly {@link #size()} values. */
    public double[] toArray() {
        return Arrays.copyOf(values, size());
    }

    @Override
    public DoubleVector head(int count) {
        return (DoubleVector) super.head(count);
    }

    @Override
    public DoubleVector copy() {
        return (DoubleVector) super.copy();
    }

    @Override
    DoubleVector view(int count, long @Nullable [] validity) {
        return of(values, count, validity);
    }
}
