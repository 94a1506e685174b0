package dev.inlay.vector;

import dev.inlay.SchemaException;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;

/**
 * Compares and hashes the values in vectors of one type, in the order of filters and sorted files: the zeros are equal,
 * and all NaNs are equal and greatest. Nulls are equal too.
 */
public final class VectorOrder {
    /** 2^64 over the golden ratio. */
    private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

    private final ValueOrder ofBytes;
    private final boolean signed;
    private final boolean descending;
    private final boolean nullsFirst;

    /** Ascending, with nulls first. */
    public VectorOrder(PrimitiveType type) {
        this(type, false, true);
    }

    /** Throws {@link SchemaException} if the type has no order. */
    public VectorOrder(PrimitiveType type, boolean descending, boolean nullsFirst) {
        this.descending = descending;
        this.nullsFirst = nullsFirst;
        // A batch holds wide decimals as bytes, whatever the file does.
        ofBytes = type.kind() == Kind.DECIMAL ? ValueOrder.SIGNED_BYTES : ValueOrder.of(type);
        signed = type.isSigned();
        if (ofBytes == ValueOrder.UNDEFINED) {
            throw new SchemaException("Values of " + type + " have no order");
        }
    }

    /** Negative, zero or positive as slot {@code i} of {@code a} comes before, with or after slot {@code j} of {@code b}. */
    public int compare(ColumnVector a, int i, ColumnVector b, int j) {
        if (a.isNull(i) || b.isNull(j)) {
            int nullsLast = Boolean.compare(a.isNull(i), b.isNull(j));
            return nullsFirst ? -nullsLast : nullsLast;
        }
        return descending ? compareValues(b, j, a, i) : compareValues(a, i, b, j);
    }

    private int compareValues(ColumnVector a, int i, ColumnVector b, int j) {
        if (a instanceof BinaryVector left && b instanceof BinaryVector right) {
            return ofBytes.compare(
                    left.array(), left.start(i), left.length(i), right.array(), right.start(j), right.length(j));
        }
        return Long.compare(key(a, i), key(b, j));
    }

    /**
     * For any vector but one of binaries, a signed number for each slot that is as wide as the slot and rises with its
     * value, whatever the direction. It serves loops over many rows, and means nothing for a null.
     */
    public long[] keys(ColumnVector vector) {
        long[] keys = new long[vector.size()];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = key(vector, i);
        }
        return keys;
    }

    /** For any vector but one of binaries, a number that compares as the value does: for a value that is compared often. */
    public long key(ColumnVector vector, int index) {
        if (vector instanceof LongVector longs) {
            return longs.array()[index] ^ (signed ? 0 : Long.MIN_VALUE);
        } else if (vector instanceof IntVector ints) {
            return ints.array()[index] ^ (signed ? 0 : Integer.MIN_VALUE);
        } else if (vector instanceof DoubleVector doubles) {
            return key(doubles.array()[index]);
        } else if (vector instanceof FloatVector floats) {
            return key(floats.array()[index]);
        }
        return ((BooleanVector) vector).array()[index] ? 1 : 0;
    }

    /**
     * A number that compares as the double does: the bits of its magnitude, with its sign. Both zeros are 0, neighbours
     * differ by 1, and every NaN has the one key above that of infinity.
     */
    public static long key(double value) {
        long bits = Double.doubleToLongBits(value);
        return bits < 0 ? Long.MIN_VALUE - bits : Math.min(bits, 0x7FF0_0000_0000_0001L);
    }

    /** As {@link #key(double)}, in 32 bits. */
    public static int key(float value) {
        int bits = Float.floatToIntBits(value);
        return bits < 0 ? Integer.MIN_VALUE - bits : Math.min(bits, 0x7F80_0001);
    }

    /** A hash that is the same for values that {@link #compare} as equal. It may change between releases. */
    public long hash(ColumnVector vector, int index) {
        if (vector.isNull(index)) {
            return SPREAD;
        }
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
