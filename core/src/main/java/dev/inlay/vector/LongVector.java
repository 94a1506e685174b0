package dev.inlay.vector;

import dev.inlay.schema.Layout;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** 64-bit integers (unsigned ones as raw bits), timestamps, times, and unscaled decimals of up to 18 digits. */
public final class LongVector extends ColumnVector {
    private final long[] values;

    private LongVector(long[] values, int size, long @Nullable [] validity) {
        super(Layout.LONGS, size, values.length, validity);
        this.values = values;
    }

    /** Wraps an array that has no nulls. */
    public static LongVector of(long... values) {
        return new LongVector(values, values.length, null);
    }

    /** Wraps the first {@code size} values, with a bitmap as in {@link #validity()}. */
    public static LongVector of(long[] values, int size, long @Nullable [] validity) {
        return new LongVector(values, size, validity);
    }

    /** The value in a slot; from a scan, 0 if it is null. */
    public long get(int index) {
        return values[Objects.checkIndex(index, size())];
    }

    /** The backing array, valid from 0 to {@link #size()}. */
    public long[] array() {
        return values;
    }

    /** A copy of exactly {@link #size()} values. */
    public long[] toArray() {
        return Arrays.copyOf(values, size());
    }

    @Override
    public LongVector head(int count) {
        return (LongVector) super.head(count);
    }

    @Override
    public LongVector copy() {
        return (LongVector) super.copy();
    }

    @Override
    LongVector view(int count, long @Nullable [] validity) {
        return of(values, count, validity);
    }
}
