package dev.inlay.vector;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import java.util.UUID;

/**
 * Reads single slots of one primitive type as a {@link ValueClass} that {@link ValueClass#canRead can read} it. The slot
 * must not be null. A value comes out exactly, or {@link InvalidValueException} is thrown.
 */
public final class SlotReader {
    private final PrimitiveType type;
    private final Kind kind;

    /** A reader for vectors of this type. It keeps no state, so threads may share it. */
    public SlotReader(PrimitiveType type) {
        this.type = type;
        this.kind = type.kind();
    }

    /** A value for {@code byte}, {@code short}, {@code char}, {@code int} or {@code long}. */
    public long toLong(ColumnVector vector, int slot, ValueClass target) {
        long value = vector instanceof BinaryVector ? 0 : stored(vector, slot);
        if (kind == Kind.DECIMAL || (kind == Kind.UNSIGNED_LONG && value < 0)) {
            try {
                value = toDecimal(vector, slot).longValueExact();
            } catch (ArithmeticException e) {
                throw doesNotFit(vector, slot, target);
            }
        }
        if (target != ValueClass.LONG && value != narrowed(value, target)) {
            throw doesNotFit(vector, slot, target);
        }
        return value;
    }

    private static int narrowed(long value, ValueClass target) {
        return switch (target) {
            case BYTE -> (byte) value;
            case SHORT -> (short) value;
            case CHAR -> (char) value;
            default -> (int) value;
        };
    }

    /** A value for {@code float} or {@code double}. */
    public double toDouble(ColumnVector vector, int slot, ValueClass target) {
        double value;
        if (vector instanceof DoubleVector doubles) {
            value = doubles.get(slot);
        } else if (vector instanceof FloatVector floats) {
            value = floats.get(slot);
        } else {
            long whole = stored(vector, slot);
            value = (double) whole;
            if (Math.abs(value) >= 0x1p53 || (kind == Kind.UNSIGNED_LONG && whole < 0)) {
                BigDecimal exact = toDecimal(vector, slot);
                value = exact.doubleValue();
                if (new BigDecimal(value).compareTo(exact) != 0) {
                    throw doesNotFit(vector, slot, target);
                }
            }
        }
        if (target == ValueClass.FLOAT && Double.compare((float) value, value) != 0) {
            throw doesNotFit(vector, slot, target);
        }
        return value;
    }

    /** A value of any class, boxed. */
    public Object toObject(ColumnVector vector, int slot, ValueClass target) {
        return switch (target) {
            case BYTE -> (byte) toLong(vector, slot, target);
            case SHORT -> (short) toLong(vector, slot, target);
            case CHAR -> (char) toLong(vector, slot, target);
            case INT -> (int) toLong(vector, slot, target);
            case LONG -> toLong(vector, slot, target);
            case FLOAT -> (float) toDouble(vector, slot, target);
            case DOUBLE -> toDouble(vector, slot, target);
            case BIG_INTEGER -> toBigInteger(vector, slot);
            case BIG_DECIMAL -> toDecimal(vector, slot);
            case STRING -> Values.text((BinaryVector) vector, slot);
            case BYTES -> ((BinaryVector) vector).bytes(slot);
            case UUID -> toUuid((BinaryVector) vector, slot);
            default -> natural(vector, slot);
        };
    }

    private UUID toUuid(BinaryVector vector, int slot) {
        UUID uuid = kind == Kind.STRING ? LiteralText.uuid(vector.string(slot)) : vector.uuid(slot);
        if (uuid == null) {
            throw doesNotFit(vector, slot, ValueClass.UUID);
        }
        return uuid;
    }

    private BigInteger toBigInteger(ColumnVector vector, int slot) {
        try {
            return toDecimal(vector, slot).toBigIntegerExact();
        } catch (ArithmeticException e) {
            throw doesNotFit(vector, slot, ValueClass.BIG_INTEGER);
        }
    }

    BigDecimal toDecimal(ColumnVector vector, int slot) {
        return switch (kind) {
            case DECIMAL -> (BigDecimal) natural(vector, slot);
            case UNSIGNED_LONG -> new BigDecimal((BigInteger) natural(vector, slot));
            default -> BigDecimal.valueOf(stored(vector, slot));
        };
    }

    private long stored(ColumnVector vector, int slot) {
        long bits = Values.integer(vector, slot);
        return kind == Kind.UNSIGNED_INT ? bits & 0xFFFF_FFFFL : bits;
    }

    private Object natural(ColumnVector vector, int slot) {
        return Objects.requireNonNull(Values.get(type, vector, slot));
    }

    private InvalidValueException doesNotFit(ColumnVector vector, int slot, ValueClass target) {
        return new InvalidValueException(natural(vector, slot) + " does not fit " + target + "; the column is " + type);
    }
}
