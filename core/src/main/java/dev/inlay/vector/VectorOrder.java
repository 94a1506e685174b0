package dev.inlay.vector;

import dev.inlay.SchemaException;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;

/**
 * Compares and hashes the values in vectors of one type, in the order of filters and sorted files: the zeros are equal,
 * and all NaNs are equal and greatest. The slots must not be null, since only the caller knows where nulls belong.
 */
public final class VectorOrder {
    /** 2^64 over the golden ratio. */
    private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

    private final ValueOrder ofBytes;
    private final boolean signed;

    /** Throws {@link SchemaException} if the type has no order. */
    public VectorOrder(PrimitiveType type) {
        // A batch holds wide decimals as bytes, whatever the file does.
        ofBytes = type.kind() == Kind.DECIMAL ? ValueOrder.SIGNED_BYTES : ValueOrder.of(type);
        signed = type.isSigned();
        if (ofBytes == ValueOrder.UNDEFINED) {
            throw new SchemaException("Values of " + type + " have no order");
        }
    }

    /** Negative, zero or positive as slot {@code i} of {@code a} is less than, equal to or greater than the other. */
    public int compare(ColumnVector a, int i, ColumnVector b, int j) {
        if (a instanceof BinaryVector left && b instanceof BinaryVector right) {
            return ofBytes.compare(
                    left.array(), left.start(i), left.length(i), right.array(), right.start(j), right.length(j));
        }
        return Long.compare(key(a, i), key(b, j));
    }

    /**
     * For any vector but one of binaries, a signed number as wide as the slot that compares as the value does. It serves
     * sorts that do not compare pairs.
     */
    public long key(ColumnVector vector, int index) {
        if (vector instanceof LongVector longs) {
            return longs.get(index) ^ (signed ? 0 : Long.MIN_VALUE);
        } else if (vector instanceof IntVector ints) {
            return ints.get(index) ^ (signed ? 0 : Integer.MIN_VALUE);
        } else if (vector instanceof DoubleVector doubles) {
            return key(doubles.get(index));
        } else if (vector instanceof FloatVector floats) {
            return key(floats.get(index));
        }
        return ((BooleanVector) vector).get(index) ? 1 : 0;
    }

    /** A number that compares as the double does. */
    public static long key(double value) {
        // Adding zero turns -0.0 into 0.0. Negative numbers count down in their bits, so those are flipped.
        long bits = Double.doubleToLongBits(value + 0d);
        return bits ^ (bits >> 63 >>> 1);
    }

    /** A number that compares as the float does. */
    public static int key(float value) {
        int bits = Float.floatToIntBits(value + 0f);
        return bits ^ (bits >> 31 >>> 1);
    }

    /** A hash that is the same for values that {@link #compare} as equal. It may change between releases. */
    public long hash(ColumnVector vector, int index) {
        if (!(vector instanceof BinaryVector binaries)) {
            return mix(key(vector, index));
        }
        if (ofBytes == ValueOrder.SIGNED_BYTES) {
            // Equal decimals may differ in length.
            return mix(binaries.decimal(index, 0).hashCode());
        }
        long hash = SPREAD;
        for (int at = binaries.start(index), end = at + binaries.length(index); at < end; at++) {
            hash = (hash + binaries.array()[at]) * SPREAD;
        }
        return mix(hash);
    }

    private static long mix(long bits) {
        long spread = (bits ^ bits >>> 32) * SPREAD;
        return spread ^ spread >>> 32;
    }
}
