package dev.inlay.reader.column;

import dev.inlay.encoding.decode.ArrayType;
import dev.inlay.encoding.decode.BinaryArray;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import org.jspecify.annotations.Nullable;

/** From the arrays of a {@link dev.inlay.encoding.decode.ArrayType} to vectors. */
public final class Vectors {
    private Vectors() {}

    public static ColumnVector wrap(Object array, int size, long @Nullable [] validity) {
        if (array instanceof long[] longs) {
            return LongVector.of(longs, size, validity);
        } else if (array instanceof int[] ints) {
            return IntVector.of(ints, size, validity);
        } else if (array instanceof double[] doubles) {
            return DoubleVector.of(doubles, size, validity);
        } else if (array instanceof float[] floats) {
            return FloatVector.of(floats, size, validity);
        } else if (array instanceof BinaryArray strings) {
            return BinaryVector.of(strings.data(), strings.starts(), strings.lengths(), size, validity);
        }
        return BooleanVector.of((boolean[]) array, size, validity);
    }

    /** Repeats a vector's first number or boolean {@code size} times. {@code zeros} holds as many indexes of it. */
    @SuppressWarnings("unchecked") // The array type is that of the vector's layout.
    public static <A> ColumnVector repeat(ColumnVector value, int[] zeros, int size, ArrayType<A> arrayType, A out) {
        Object array = switch (value.layout()) {
            case BOOLEANS -> ((BooleanVector) value).array();
            case INTS -> ((IntVector) value).array();
            case LONGS -> ((LongVector) value).array();
            case FLOATS -> ((FloatVector) value).array();
            default -> ((DoubleVector) value).array();
        };
        arrayType.gather((A) array, zeros, size, out, 0);
        return wrap(out, size, null);
    }
}
