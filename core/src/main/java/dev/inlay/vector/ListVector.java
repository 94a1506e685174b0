package dev.inlay.vector;

import dev.inlay.schema.Layout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lists: list {@code i} is the {@link #elements()} from {@link #start} up to {@link #end}. */
public final class ListVector extends ColumnVector {
    private final int[] offsets;
    private final ColumnVector elements;

    private ListVector(int[] offsets, ColumnVector elements, int size, long @Nullable [] validity) {
        super(Layout.LISTS, size, offsets.length - 1, validity);
        this.offsets = offsets;
        this.elements = elements;
    }

    /** Wraps lists that are not null; there is one more offset than lists. */
    public static ListVector of(int[] offsets, ColumnVector elements) {
        return new ListVector(offsets, elements, offsets.length - 1, null);
    }

    /** Wraps the first {@code size} lists, with a bitmap as in {@link #validity()}. */
    public static ListVector of(int[] offsets, ColumnVector elements, int size, long @Nullable [] validity) {
        return new ListVector(offsets, elements, size, validity);
    }

    /** Where a list begins among the elements. */
    public int start(int index) {
        return offsets[Objects.checkIndex(index, size())];
    }

    /** The position after the last element of a list. */
    public int end(int index) {
        return offsets[Objects.checkIndex(index, size()) + 1];
    }

    public int length(int index) {
        return end(index) - start(index);
    }

    /** The backing array of offsets, valid from 0 to {@link #size()} inclusive. */
    public int[] offsets() {
        return offsets;
    }

    /** The elements of all lists, in order. */
    public ColumnVector elements() {
        return elements;
    }

    @Override
    public ListVector head(int count) {
        return (ListVector) super.head(count);
    }

    @Override
    public ListVector copy() {
        return (ListVector) super.copy();
    }

    @Override
    ListVector view(int count, long @Nullable [] validity) {
        return of(offsets, count < size() ? elements.head(offsets[count]) : elements, count, validity);
    }
}
