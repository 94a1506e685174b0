package dev.inlay.vector;

import dev.inlay.schema.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Structs: one vector for each field, in the type's order, with a slot for every struct, null ones too. */
public final class StructVector extends ColumnVector {
    private final List<ColumnVector> fields;

    private StructVector(List<? extends ColumnVector> fields, int size, long @Nullable [] validity) {
        super(Layout.STRUCTS, size, size, validity);
        this.fields = List.copyOf(fields);
        for (ColumnVector field : this.fields) {
            if (field.size() != size) {
                throw new IllegalArgumentException("One vector has " + field.size() + " values, not " + size);
            }
        }
    }

    /** Wraps structs that are not null. */
    public static StructVector of(ColumnVector... fields) {
        return new StructVector(List.of(fields), fields.length == 0 ? 0 : fields[0].size(), null);
    }

    /** Wraps vectors of {@code size} values each, with a bitmap as in {@link #validity()}. */
    public static StructVector of(List<? extends ColumnVector> fields, int size, long @Nullable [] validity) {
        return new StructVector(fields, size, validity);
    }

    public List<ColumnVector> fields() {
        return fields;
    }

    public ColumnVector field(int index) {
        return fields.get(index);
    }

    @Override
    public StructVector head(int count) {
        return (StructVector) super.head(count);
    }

    @Override
    public StructVector copy() {
        return (StructVector) super.copy();
    }

    @Override
    StructVector view(int count, long @Nullable [] validity) {
        return of(fields.stream().map(field -> field.head(count)).toList(), count, validity);
    }
}
