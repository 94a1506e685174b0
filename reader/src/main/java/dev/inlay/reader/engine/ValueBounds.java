package dev.inlay.reader.engine;

import dev.inlay.ParquetException;
import dev.inlay.metadata.Statistics;
import dev.inlay.reader.predicate.PlainEncoding;
import dev.inlay.schema.Layout;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.ValueOrder;
import dev.inlay.vector.VectorOrder;
import dev.inlay.vector.Widening;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one of a scan's columns in some rows, without reading them. Values are vectors of one slot, in the
 * scan's type.
 *
 * @param nullCount or {@link Statistics#UNKNOWN}
 * @param min no greater than any value; a null slot if all rows are null; or null if nothing is known
 * @param max likewise, and so unknown if there may be a NaN
 * @param minExact whether the bound is one of the values
 */
public record ValueBounds(
        long rowCount,
        long nullCount,
        @Nullable ColumnVector min,
        boolean minExact,
        @Nullable ColumnVector max,
        boolean maxExact) {
    /** For rows of which just the number of nulls may be known. */
    public static ValueBounds ofCounts(long rowCount, long nullCount) {
        return new ValueBounds(rowCount, nullCount, null, false, null, false);
    }

    static ValueBounds ofConstant(long rowCount, ColumnVector value) {
        return new ValueBounds(rowCount, value.isNull(0) ? rowCount : 0, value, true, value, true);
    }

    static ValueBounds ofNulls(long rowCount, PrimitiveType type) {
        return ofConstant(
                rowCount,
                type.layout() == Layout.BINARIES
                        ? BinaryVector.of(new byte[1][])
                        : vector(new byte[Math.max(1, type.byteWidth())], type).withValidity(new long[1]));
    }

    /** From the trusted statistics of a flat column, whose type widens to {@code type}. */
    static ValueBounds of(long rowCount, Statistics statistics, PrimitiveType type) {
        if (statistics.isAllNull()) {
            return ofNulls(rowCount, type);
        }
        long nulls = statistics.nullCount() < rowCount ? statistics.nullCount() : Statistics.UNKNOWN;
        byte[] min = statistics.minBytes();
        byte[] max = statistics.mayHaveNaN() ? null : statistics.maxBytes();
        ColumnVector least = widened(min, statistics.type(), type);
        ColumnVector greatest = widened(max, statistics.type(), type);
        return new ValueBounds(
                rowCount,
                nulls,
                least,
                statistics.isMinExact() && !statistics.mayHaveNaN() && isValue(least),
                greatest,
                statistics.isMaxExact() && isValue(greatest));
    }

    /** A bound of zero does not tell which of the zeros there are. */
    private static boolean isValue(@Nullable ColumnVector bound) {
        return bound != null
                && !(bound instanceof DoubleVector doubles && doubles.get(0) == 0)
                && !(bound instanceof FloatVector floats && floats.get(0) == 0);
    }

    private static @Nullable ColumnVector widened(byte @Nullable [] plain, PrimitiveType from, PrimitiveType to) {
        try {
            return plain == null ? null : new Widening(from, to).apply(vector(plain, from));
        } catch (ParquetException doesNotFit) {
            return null; // A bound need not be a value. If it is one, reading the rows reports it.
        }
    }

    private static ColumnVector vector(byte[] plain, PrimitiveType type) {
        return switch (type.layout()) {
            case BOOLEANS -> BooleanVector.of((plain[0] & 1) != 0);
            case INTS -> IntVector.of((int) PlainEncoding.toLong(plain, type));
            case LONGS -> LongVector.of(PlainEncoding.toLong(plain, type));
            case FLOATS -> FloatVector.of((float) ValueOrder.of(type).toDouble(plain, 0));
            case DOUBLES -> DoubleVector.of(ValueOrder.of(type).toDouble(plain, 0));
            default -> BinaryVector.of(new byte[][] {plain});
        };
    }

    public boolean isAllNull() {
        return nullCount == rowCount;
    }

    public @Nullable ColumnVector bound(boolean upper) {
        return upper ? max : min;
    }

    public boolean isExact(boolean upper) {
        return upper ? maxExact : minExact;
    }

    /** The one value of all the rows, which may be a null slot; or null if they may differ. */
    public @Nullable ColumnVector constant(VectorOrder order) {
        boolean alike =
                min != null && max != null && (nullCount == 0 || isAllNull()) && order.compare(min, 0, max, 0) == 0;
        return alike ? min : null;
    }
}
