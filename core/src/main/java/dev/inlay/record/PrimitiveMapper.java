package dev.inlay.record;

import dev.inlay.InvalidValueException;
import dev.inlay.record.JavaShape.Slot;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.SlotReader;
import dev.inlay.vector.ValueClass;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Maps to a Java primitive: the vector's own array where that is of the right type, else a checked copy. */
final class PrimitiveMapper extends ColumnMapper {
    private final ValueClass valueClass;
    private final Class<?> stored;
    private final Kind kind;
    private final SlotReader conversion;
    private Object copy;

    PrimitiveMapper(Slot target, JavaShape.Leaf leaf, PrimitiveType type, String path) {
        super(target, path);
        valueClass = leaf.valueClass();
        stored = storedAs(leaf.javaClass());
        kind = type.kind();
        conversion = new SlotReader(type);
        copy = Array.newInstance(stored, 0);
    }

    /** The element type of the arrays in which values of a primitive type are handed on. */
    static Class<?> storedAs(Class<?> primitive) {
        return primitive == byte.class || primitive == short.class || primitive == char.class ? int.class : primitive;
    }

    @Override
    Object convert(ColumnVector vector, int from, int to, long @Nullable [] present) {
        if (vector instanceof BooleanVector booleans) {
            return booleans.array();
        } else if (valueClass == ValueClass.INT && kind == Kind.INT) {
            return ((IntVector) vector).array();
        } else if (valueClass == ValueClass.LONG && kind == Kind.LONG) {
            return ((LongVector) vector).array();
        } else if (valueClass == ValueClass.FLOAT && vector instanceof FloatVector floats) {
            return floats.array();
        } else if (valueClass == ValueClass.DOUBLE && vector instanceof DoubleVector doubles) {
            return doubles.array();
        }
        if (Array.getLength(copy) < to) {
            copy = Array.newInstance(stored, vector.size());
        }
        for (int slot = from; slot < to; slot++) {
            try {
                if (has(present, slot)) {
                    store(vector, slot);
                }
            } catch (InvalidValueException e) {
                throw misfit(slot, e.getMessage(), null);
            }
        }
        return copy;
    }

    private void store(ColumnVector vector, int slot) {
        if (copy instanceof long[] longs) {
            longs[slot] = conversion.toLong(vector, slot, valueClass);
        } else if (copy instanceof int[] ints) {
            ints[slot] = (int) conversion.toLong(vector, slot, valueClass);
        } else if (copy instanceof double[] doubles) {
            doubles[slot] = conversion.toDouble(vector, slot, valueClass);
        } else {
            ((float[]) copy)[slot] = (float) conversion.toDouble(vector, slot, valueClass);
        }
    }
}
