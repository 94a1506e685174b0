package dev.inlay.vector;

import dev.inlay.schema.Layout;
import org.jspecify.annotations.Nullable;

/** Maps: map {@code i} is the {@link #keys()} and {@link #values()} from {@link #start} up to {@link #end}. */
public final class MapVector extends ColumnVector {
    private final ListVector entries;

    private MapVector(ListVector entries) {
        super(Layout.MAPS, entries.size(), entries.size(), entries.validity());
        this.entries = entries;
    }

    /** Wraps maps that are not null; there is one more offset than maps. */
    public static MapVector of(int[] offsets, ColumnVector keys, ColumnVector values) {
        return of(offsets, keys, values, offsets.length - 1, null);
    }

    /** Wraps the first {@code size} maps, with a bitmap as in {@link #validity()}. */
    public static MapVector of(
            int[] offsets, ColumnVector keys, ColumnVector values, int size, long @Nullable [] validity) {
        return new MapVector(ListVector.of(offsets, StructVector.of(keys, values), size, validity));
    }

    /** Wraps lists of structs of key and value, as {@link #entries()} gives them. */
    public static MapVector of(ListVector entries) {
        if (!(entries.elements() instanceof StructVector pairs && pairs.fields().size() == 2)) {
            throw new IllegalArgumentException("The entries of maps must be structs of two fields");
        }
        return new MapVector(entries);
    }

    /** Where a map begins among the keys and values. */
    public int start(int index) {
        return entries.start(index);
    }

    /** The position after the last entry of a map. */
    public int end(int index) {
        return entries.end(index);
    }

    public int length(int index) {
        return entries.length(index);
    }

    /** The backing array of offsets, valid from 0 to {@link #size()} inclusive. */
    public int[] offsets() {
        return entries.offsets();
    }

    /** The keys of all maps, in order. */
    public ColumnVector keys() {
        return ((StructVector) entries.elements()).field(0);
    }

    /** The values of all maps, each at the position of its key. */
    public ColumnVector values() {
        return ((StructVector) entries.elements()).field(1);
    }

    /** The same maps as lists of structs of key and value. */
    public ListVector entries() {
        return entries;
    }

    @Override
    public MapVector head(int count) {
        return (MapVector) super.head(count);
    }

    @Override
    public MapVector copy() {
        return (MapVector) super.copy();
    }

    @Override
    MapVector view(int count, long @Nullable [] validity) {
        return new MapVector(entries.view(count, validity));
    }
}
