package dev.inlay.reader.predicate;

import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.VectorOrder;

/** How the values of a fixed-width vector map to longs that sort in filter order; floats by {@link VectorOrder#key(double)}. */
enum KeySpace {
    BOOLEAN(0, 1),
    INT(Integer.MIN_VALUE, Integer.MAX_VALUE),
    UNSIGNED_INT(0, 0xFFFF_FFFFL),
    LONG(Long.MIN_VALUE, Long.MAX_VALUE),
    UNSIGNED_LONG(Long.MIN_VALUE, Long.MAX_VALUE),
    FLOAT(-0x7F80_0000, 0x7F80_0001),
    DOUBLE(-0x7FF0_0000_0000_0000L, 0x7FF0_0000_0000_0001L);

    final long min;
    final long max;

    KeySpace(long min, long max) {
        this.min = min;
        this.max = max;
    }

    static KeySpace of(PrimitiveType type) {
        return switch (type.layout()) {
            case BOOLEANS -> BOOLEAN;
            case INTS -> type.kind() == Kind.UNSIGNED_INT ? UNSIGNED_INT : INT;
            case LONGS -> type.kind() == Kind.UNSIGNED_LONG ? UNSIGNED_LONG : LONG;
            case FLOATS -> FLOAT;
            case DOUBLES -> DOUBLE;
            default -> throw new IllegalArgumentException(type + " has no fixed-width keys");
        };
    }

    boolean isFloatingPoint() {
        return this == FLOAT || this == DOUBLE;
    }

    /** An integer's key from its bits, and its bits from its key. */
    long flipUnsigned(long value) {
        return this == UNSIGNED_LONG ? value ^ Long.MIN_VALUE : value;
    }

    /** The number that has this key in a floating-point space. */
    double number(long key) {
        long magnitude = Math.abs(key);
        double number = this == FLOAT ? Float.intBitsToFloat((int) magnitude) : Double.longBitsToDouble(magnitude);
        return key < 0 ? -number : number;
    }

    /** Fills {@code keys} with those of {@code count} numbers. */
    void keys(ColumnVector values, int from, int count, long[] keys) {
        if (values instanceof IntVector vector) {
            int[] ints = vector.array();
            long mask = this == UNSIGNED_INT ? max : -1;
            for (int i = 0; i < count; i++) {
                keys[i] = ints[from + i] & mask;
            }
        } else if (values instanceof LongVector vector) {
            long[] longs = vector.array();
            long flip = flipUnsigned(0);
            for (int i = 0; i < count; i++) {
                keys[i] = longs[from + i] ^ flip;
            }
        } else if (values instanceof FloatVector vector) {
            for (int i = 0; i < count; i++) {
                keys[i] = VectorOrder.key(vector.array()[from + i]);
            }
        } else {
            double[] doubles = ((DoubleVector) values).array();
            for (int i = 0; i < count; i++) {
                keys[i] = VectorOrder.key(doubles[from + i]);
            }
        }
    }
}
