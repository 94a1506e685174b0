package dev.inlay.filter;

import dev.inlay.InvalidValueException;
import dev.inlay.vector.LiteralText;
import dev.inlay.vector.ValueClass;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A value in a filter. What it means depends on the column it meets: text, for one, can be a date or a UUID. */
public final class Literal implements Serializable {
    private final Object value;

    private Literal(Object value) {
        this.value = value;
    }

    /**
     * Wraps a boxed primitive, {@code BigDecimal}, {@code BigInteger}, text, {@code byte[]}, {@code LocalDate},
     * {@code LocalTime}, {@code LocalDateTime}, {@code Instant}, {@code OffsetDateTime}, {@code ZonedDateTime},
     * {@code UUID}, or an enum constant, which stands for its name.
     *
     * @throws InvalidValueException for null and for every other class
     */
    public static Literal of(@Nullable Object value) {
        if (value == null) {
            throw new InvalidValueException("Nothing compares with null; use isNull() or isNotNull()");
        }
        return value instanceof Literal literal ? literal : new Literal(normalize(value));
    }

    private static Object normalize(Object value) {
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return BigDecimal.valueOf(((Number) value).longValue());
        } else if (value instanceof BigInteger integer) {
            return new BigDecimal(integer);
        } else if (value instanceof Double number) {
            return decimalIfAlike(number);
        } else if (value instanceof CharSequence || value instanceof Character) {
            return value.toString();
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof byte[] bytes) {
            return bytes.clone();
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof ZonedDateTime time) {
            return time.toInstant();
        } else if (value instanceof BigDecimal
                || value instanceof Float
                || value instanceof Boolean
                || value instanceof LocalDate
                || value instanceof LocalTime
                || value instanceof LocalDateTime
                || value instanceof Instant
                || value instanceof UUID) {
            return value;
        }
        ValueClass other = ValueClass.of(value.getClass());
        if (other != null && other.hasText()) {
            return value.toString();
        }
        throw new InvalidValueException(
                "A filter cannot compare with a " + value.getClass().getTypeName()
                        + "; use a number, text, byte[], boolean, UUID, enum or java.time value");
    }

    /** Most doubles select the same rows of any column as their shortest text does, and so can print as plain numbers. */
    private static Object decimalIfAlike(double number) {
        if (Math.abs(number) < 0x1p53) {
            BigDecimal shortest = LiteralText.shortest(number);
            if (Float.parseFloat(shortest.toString()) == (float) number) {
                return shortest;
            }
        }
        return number;
    }

    /**
     * A {@code BigDecimal}, {@code Double}, {@code Float}, {@code Boolean}, {@code String}, {@code byte[]} (a copy),
     * {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime}, {@code Instant} or {@code UUID}.
     */
    public Object value() {
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Literal literal && Objects.deepEquals(value, literal.value);
    }

    @Override
    public int hashCode() {
        return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : value.hashCode();
    }

    /** The literal as filter text. */
    @Override
    public String toString() {
        if (value instanceof BigDecimal) {
            return value.toString();
        } else if (value instanceof Boolean truth) {
            return truth ? "TRUE" : "FALSE";
        } else if (value instanceof String text) {
            return "'" + text.replace("'", "''") + "'";
        } else if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().formatHex(bytes) + "'";
        }
        return typeName() + " '" + value + "'";
    }

    private String typeName() {
        if (value instanceof Number) {
            return value instanceof Float ? "FLOAT" : "DOUBLE";
        } else if (value instanceof LocalDate) {
            return "DATE";
        } else if (value instanceof LocalTime) {
            return "TIME";
        }
        return value instanceof UUID ? "UUID" : "TIMESTAMP";
    }
}
