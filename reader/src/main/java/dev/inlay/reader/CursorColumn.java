package dev.inlay.reader;

import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.ValueClass;
import org.jspecify.annotations.Nullable;

/** What a cursor's getters ask of one column for every row: who may read it, its nulls, and its plain numbers. */
final class CursorColumn {
    // At most one is set: that whose elements are the column's very values, which a date's or a decimal's are not.
    int @Nullable [] ints;
    long @Nullable [] longs;
    double @Nullable [] doubles;

    private @Nullable Kind kind;

    /** A bit for every {@link ValueClass} that can read the column. */
    private int readable;

    private long @Nullable [] validity;

    CursorColumn(Type type) {
        if (type instanceof PrimitiveType primitive) {
            kind = primitive.kind();
            for (ValueClass valueClass : ValueClass.values()) {
                readable |= valueClass.canRead(primitive) ? bit(valueClass) : 0;
            }
        }
    }

    void moveTo(ColumnVector vector) {
        validity = vector.validity();
        ints = kind == Kind.INT ? ((IntVector) vector).array() : null;
        longs = kind == Kind.LONG ? ((LongVector) vector).array() : null;
        doubles = kind == Kind.DOUBLE ? ((DoubleVector) vector).array() : null;
    }

    boolean isReadableAs(ValueClass valueClass) {
        return (readable & bit(valueClass)) != 0;
    }

    boolean isNull(int slot) {
        return validity != null && !Bitmaps.get(validity, slot);
    }

    @SuppressWarnings("EnumOrdinal") // An EnumSet in an int, never stored.
    private static int bit(ValueClass valueClass) {
        return 1 << valueClass.ordinal();
    }
}
