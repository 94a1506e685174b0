package dev.inlay.spark;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.Values;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ShortType;
import org.jspecify.annotations.Nullable;

/**
 * Checks the integers of a column whose Spark type holds only some of them.
 *
 * @param min the least stored value that keeps its meaning; the upper half of an unsigned type is stored as negative
 */
record Narrowing(String column, PrimitiveType scanned, DataType wanted, long min, long max) {
    /** Null if every value of the scanned type fits. */
    static @Nullable Narrowing of(String column, Type scanned, DataType wanted) {
        if (!(scanned instanceof PrimitiveType primitive)) {
            return null;
        }
        boolean unsigned = primitive.kind() == Kind.UNSIGNED_INT || primitive.kind() == Kind.UNSIGNED_LONG;
        long max = wanted instanceof ByteType
                ? Byte.MAX_VALUE
                : wanted instanceof ShortType ? Short.MAX_VALUE : Long.MAX_VALUE;
        return unsigned || max < Long.MAX_VALUE
                ? new Narrowing(column, primitive, wanted, unsigned ? 0 : -max - 1, max)
                : null;
    }

    /** Throws {@link InvalidValueException} for a value that Spark would see as another. */
    void check(ColumnVector vector) {
        for (int i = 0, size = vector.size(); i < size; i++) {
            long value = vector instanceof IntVector ints ? ints.array()[i] : ((LongVector) vector).array()[i];
            if ((value < min || value > max) && !vector.isNull(i)) {
                throw new InvalidValueException("Column '" + column + "' is " + scanned + ", and its value "
                        + Values.get(scanned, vector, i) + " does not fit " + wanted.catalogString()
                        + "; read it as a wider type");
            }
        }
    }
}
