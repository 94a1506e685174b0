package dev.inlay.reader.summary;

import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.VectorOrder;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Turns the values of a type that is not held as bytes into longs that rise with them, and back. For one thread. */
final class NumberKeys {
    private final PrimitiveType type;

    /** 1 if the key of a negative float is one lower, so that -0.0 has a key of its own below that of 0.0; else 0. */
    private final int signedZeros;

    private long[] keys = {};

    NumberKeys(PrimitiveType type, boolean signedZeros) {
        this.type = type;
        this.signedZeros = signedZeros ? 1 : 0;
    }

    /** The keys of all slots, in an array that the next call reuses. Those of nulls mean nothing. */
    long[] of(ColumnVector vector) {
        int size = vector.size();
        long[] out = keys.length < size ? new long[size] : keys;
        keys = out;
        if (vector instanceof LongVector longs) {
            long[] values = longs.array();
            long flip = flip();
            for (int i = 0; i < size; i++) {
                out[i] = values[i] ^ flip;
            }
        } else if (vector instanceof IntVector ints) {
            int[] values = ints.array();
            long mask = type.isSigned() ? -1L : 0xFFFF_FFFFL;
            for (int i = 0; i < size; i++) {
                out[i] = values[i] & mask;
            }
        } else if (vector instanceof DoubleVector doubles) {
            double[] values = doubles.array();
            for (int i = 0; i < size; i++) {
                out[i] = key(values[i]);
            }
        } else if (vector instanceof FloatVector floats) {
            float[] values = floats.array();
            for (int i = 0; i < size; i++) {
                out[i] = key(values[i]);
            }
        } else {
            boolean[] values = ((BooleanVector) vector).array();
            for (int i = 0; i < size; i++) {
                out[i] = values[i] ? 1 : 0;
            }
        }
        return out;
    }

    /** As {@link #of}, with the order reversed if {@code descending}, and with {@code ofNull} for each null. */
    long[] of(ColumnVector vector, boolean descending, long ofNull) {
        long[] out = of(vector);
        for (int i = 0, end = descending ? vector.size() : 0; i < end; i++) {
            out[i] = ~out[i];
        }
        forEachNull(vector, slot -> out[slot] = ofNull);
        return out;
    }

    static void forEachNull(ColumnVector vector, IntConsumer action) {
        long[] validity = vector.validity();
        for (int first = 0; validity != null && first < vector.size(); first += Long.SIZE) {
            long nulls = ~validity[first >>> 6] & (-1L >>> Math.max(0, first + Long.SIZE - vector.size()));
            for (; nulls != 0; nulls &= nulls - 1) {
                action.accept(first + Long.numberOfTrailingZeros(nulls));
            }
        }
    }

    private long flip() {
        return type.isSigned() ? 0 : Long.MIN_VALUE;
    }

    private long key(double value) {
        return VectorOrder.key(value) - (Double.doubleToLongBits(value) >>> 63 & signedZeros);
    }

    private double number(long key) {
        double number = key < 0 ? -Double.longBitsToDouble(-key - signedZeros) : Double.longBitsToDouble(key);
        return Double.isNaN(number) ? Double.NaN : number;
    }

    /** The values that have these keys. Null slots get zero, whatever their key. */
    ColumnVector vector(long[] of, long @Nullable [] validity) {
        int size = of.length;
        long[] values = of.clone();
        forEachNull(LongVector.of(values, size, validity), slot -> values[slot] = flip());
        switch (type.layout()) {
            case LONGS -> {
                Arrays.setAll(values, i -> values[i] ^ flip());
                return LongVector.of(values, size, validity);
            }
            case INTS -> {
                return IntVector.of(
                        Arrays.stream(values).mapToInt(key -> (int) key).toArray(), size, validity);
            }
            case DOUBLES -> {
                return DoubleVector.of(
                        Arrays.stream(values).mapToDouble(this::number).toArray(), size, validity);
            }
            case FLOATS -> {
                float[] floats = new float[size];
                for (int i = 0; i < size; i++) {
                    floats[i] = (float) number(values[i]);
                }
                return FloatVector.of(floats, size, validity);
            }
            default -> {
                boolean[] booleans = new boolean[size];
                for (int i = 0; i < size; i++) {
                    booleans[i] = values[i] != 0;
                }
                return BooleanVector.of(booleans, size, validity);
            }
        }
    }
}
