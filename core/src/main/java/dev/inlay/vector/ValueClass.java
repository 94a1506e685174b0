package dev.inlay.vector;

import dev.inlay.schema.Kind;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PrimitiveType;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** The Java classes that a primitive column can be read as. */
public enum ValueClass {
    BOOLEAN(Boolean.class),
    BYTE(Byte.class),
    SHORT(Short.class),
    CHAR(Character.class),
    INT(Integer.class),
    LONG(Long.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    BIG_INTEGER(BigInteger.class),
    BIG_DECIMAL(BigDecimal.class),
    STRING(String.class),
    BYTES(byte[].class),
    UUID(java.util.UUID.class),
    DATE(LocalDate.class),
    TIME(LocalTime.class),
    DATE_TIME(LocalDateTime.class),
    INSTANT(Instant.class),
    INTERVAL(Interval.class);

    private final Class<?> boxed;

    ValueClass(Class<?> boxed) {
        this.boxed = boxed;
    }

    /** The constant for a class or its box, or null. */
    public static @Nullable ValueClass of(Class<?> javaClass) {
        Class<?> wanted = MethodType.methodType(javaClass).wrap().returnType();
        for (ValueClass candidate : values()) {
            if (candidate.boxed == wanted) {
                return candidate;
            }
        }
        return null;
    }

    /** Whether columns of this type can be read as this class, as long as each value fits. */
    public boolean canRead(PrimitiveType type) {
        Kind kind = type.kind();
        boolean bytes = kind == Kind.STRING || kind == Kind.BINARY;
        return type.logical() == LogicalType.Simple.UNKNOWN
                || switch (this) {
                    case BOOLEAN -> kind == Kind.BOOLEAN;
                    case BYTE, SHORT, CHAR, INT, LONG, BIG_INTEGER, BIG_DECIMAL ->
                        type.isInteger() || kind == Kind.DECIMAL;
                    case FLOAT, DOUBLE ->
                        type.isInteger() || kind == Kind.FLOAT16 || kind == Kind.FLOAT || kind == Kind.DOUBLE;
                    case STRING, BYTES -> bytes;
                    case UUID -> kind == Kind.UUID || kind == Kind.STRING || (bytes && type.length() == 16);
                    case DATE -> kind == Kind.DATE;
                    case TIME -> kind == Kind.TIME;
                    case DATE_TIME -> kind == Kind.TIMESTAMP && !type.isInstant();
                    case INSTANT -> type.isInstant();
                    case INTERVAL -> kind == Kind.INTERVAL;
                };
    }

    /** The message for a column that this class cannot read, with the class that can. */
    public String mismatch(PrimitiveType type) {
        ValueClass natural = switch (type.kind()) {
            case BOOLEAN -> BOOLEAN;
            case INT -> INT;
            case UNSIGNED_INT, LONG -> LONG;
            case UNSIGNED_LONG -> BIG_INTEGER;
            case FLOAT16, FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case DECIMAL -> BIG_DECIMAL;
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP, INT96 -> type.isInstant() ? INSTANT : DATE_TIME;
            case STRING -> STRING;
            case BINARY -> BYTES;
            case UUID -> UUID;
            case INTERVAL -> INTERVAL;
        };
        return type + " cannot be read as " + this + "; read it as " + natural;
    }

    /** The Java name, of the primitive if there is one. */
    @Override
    public String toString() {
        return MethodType.methodType(boxed).unwrap().returnType().getSimpleName();
    }
}
