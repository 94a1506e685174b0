package dev.inlay.reader.predicate;

import static dev.inlay.schema.TimeUnit.SECONDS_PER_DAY;

import dev.inlay.SchemaException;
import dev.inlay.filter.Filter;
import dev.inlay.filter.FilterColumn;
import dev.inlay.filter.Junction;
import dev.inlay.filter.Literal;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Float16;
import dev.inlay.vector.LiteralText;
import dev.inlay.vector.Utf8;
import dev.inlay.vector.ValueClass;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Binds the literals of a condition to a column of the scan. Floats become doubles, already rounded to the column's
 * type; text, bytes and UUIDs become bytes; all else becomes an exact number, with dates and times in seconds.
 */
final class Literals {
    /** Stands for an infinity beside exact numbers: it is beyond any that a column stores. */
    private static final BigDecimal INFINITY = BigDecimal.valueOf(1, -1_000_000);

    private final FilterColumn path;
    private final PrimitiveType type;
    private final @Nullable UnaryOperator<Literal> replace;

    /** If there is a {@code replace}, each literal goes through it first. */
    Literals(FilterColumn path, PrimitiveType type, @Nullable UnaryOperator<Literal> replace) {
        this.path = path;
        this.type = type;
        this.replace = replace;
    }

    /** The values for which a condition other than IS NULL or a pattern is true. */
    Intervals matching(Filter.Condition condition) {
        if (condition instanceof Filter.Comparison comparison) {
            Object value = bind(comparison.value());
            return switch (comparison.operator()) {
                case EQ -> Intervals.point(value);
                case NE -> Intervals.point(value).complement();
                case LT -> Intervals.from(Boundary.below(value)).complement();
                case LE -> Intervals.from(Boundary.above(value)).complement();
                case GT -> Intervals.from(Boundary.above(value));
                case GE -> Intervals.from(Boundary.below(value));
            };
        } else if (condition instanceof Filter.Between between) {
            return Intervals.between(Boundary.below(bind(between.low())), Boundary.above(bind(between.high())));
        } else if (condition instanceof Filter.In in) {
            List<Intervals> points = new ArrayList<>(in.values().size());
            for (Literal value : in.values()) {
                points.add(Intervals.point(bind(value)));
            }
            return Intervals.union(points);
        }
        checkIsText();
        return Intervals.startingWith((byte[]) bind(((Filter.StartsWith) condition).prefix()));
    }

    void checkIsText() {
        if (type.kind() != Kind.STRING && type.kind() != Kind.BINARY) {
            throw new SchemaException(
                    "Column " + path + " is " + type + ", and only text and bytes have a prefix or match a pattern");
        }
    }

    /** Whether a literal for the scan's type is too coarse for the stored one, and must be bound {@link #onIntegers}. */
    static boolean isRounded(PrimitiveType scanned, PrimitiveType stored) {
        return scanned.kind() == Kind.DOUBLE && stored.isInteger();
    }

    /**
     * The integers that a filter on this column of doubles matches, in a file that stores it as integers. A whole number
     * stays as it is, since rounding it to a double would match its neighbour instead.
     */
    static Intervals onIntegers(Filter filter) {
        if (filter instanceof Filter.Not not) {
            return onIntegers(not.operand()).complement();
        } else if (filter instanceof Junction junction) {
            List<Intervals> parts =
                    junction.parts().stream().map(Literals::onIntegers).toList();
            return junction.connective() == Junction.Connective.AND
                    ? Intervals.intersection(parts)
                    : Intervals.union(parts);
        }
        Filter.Condition condition = (Filter.Condition) filter;
        Literals doubles = new Literals(condition.column(), Type.float64(), null);
        UnaryOperator<Literal> roundFractions = literal -> literal.value() instanceof BigDecimal number
                        && number.stripTrailingZeros().scale() <= 0
                ? literal
                : Literal.of(exact((Double) doubles.bind(literal)));
        return new Literals(condition.column(), Type.int64(), roundFractions).matching(condition);
    }

    private Object bind(Literal literal) {
        Object value = (replace == null ? literal : replace.apply(literal)).value();
        Object bound = switch (type.kind()) {
            case BOOLEAN -> value instanceof Boolean truth ? BigDecimal.valueOf(truth ? 1 : 0) : null;
            case INT, UNSIGNED_INT, LONG, UNSIGNED_LONG, DECIMAL -> number(value);
            case FLOAT16, FLOAT, DOUBLE -> rounded(value instanceof String text ? LiteralText.nonFinite(text) : value);
            case DATE, TIMESTAMP, INT96 ->
                epochSeconds(value instanceof String text ? LiteralText.timestamp(text) : value);
            case TIME -> value instanceof String text ? LiteralText.secondsAfterMidnight(text) : secondsOfDay(value);
            case STRING, BINARY -> value instanceof String text ? Utf8.encode(text) : stored(value);
            default ->
                type.logical().isOrdered()
                        ? stored(
                                value instanceof String text
                                        ? ValueClass.of(type).parse(text)
                                        : value)
                        : null;
        };
        if (bound == null) {
            throw new SchemaException(
                    "Column " + path + " is " + type + " and cannot be compared with " + literal + "; " + wayOut());
        }
        return bound;
    }

    private @Nullable BigDecimal number(Object value) {
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            if (type.kind() != Kind.DECIMAL || !Double.isFinite(number)) {
                return exact(number);
            }
            return value instanceof Float single ? LiteralText.shortest(single) : LiteralText.shortest(number);
        }
        return value instanceof BigDecimal decimal ? decimal : null;
    }

    /** NaN is above every other number. */
    static BigDecimal exact(double number) {
        if (Double.isFinite(number)) {
            return new BigDecimal(number);
        }
        return Double.isNaN(number) ? INFINITY.add(INFINITY) : number > 0 ? INFINITY : INFINITY.negate();
    }

    private @Nullable Double rounded(@Nullable Object value) {
        if (!(value instanceof Number number)) {
            return null;
        }
        double rounded;
        if (type.kind() == Kind.FLOAT) {
            rounded = number instanceof BigDecimal ? Float.parseFloat(number.toString()) : number.floatValue();
        } else {
            rounded = number instanceof BigDecimal ? Double.parseDouble(number.toString()) : number.doubleValue();
        }
        // Adding zero turns -0.0 into 0.0.
        return (type.kind() == Kind.FLOAT16 ? Float16.toFloat(Float16.toBits(rounded)) : rounded) + 0.0;
    }

    private @Nullable BigDecimal epochSeconds(@Nullable Object value) {
        if (value instanceof LocalDate date) {
            return BigDecimal.valueOf(date.toEpochDay() * SECONDS_PER_DAY);
        } else if (value instanceof LocalDateTime time) {
            return seconds(time.toInstant(ZoneOffset.UTC));
        }
        return value instanceof Instant instant && type.isInstant() ? seconds(instant) : null;
    }

    private static @Nullable BigDecimal secondsOfDay(Object value) {
        return value instanceof LocalTime time ? BigDecimal.valueOf(time.toNanoOfDay(), 9) : null;
    }

    /** With nine decimal places. */
    static BigDecimal seconds(Instant instant) {
        return BigDecimal.valueOf(instant.getEpochSecond()).add(BigDecimal.valueOf(instant.getNano(), 9));
    }

    /** Bytes, or a value whose class alone decides how it is stored, such as a UUID. */
    private @Nullable Object stored(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return ValueClass.BYTES.canRead(type) || (type.length() > 0 && bytes.length == type.length())
                    ? bytes
                    : null;
        }
        ValueClass given = value == null || type.kind() == Kind.STRING ? null : ValueClass.of(value.getClass());
        Object stored = value != null && given != null && given.canRead(type) ? given.toStored(value) : null;
        return stored instanceof Long number ? BigDecimal.valueOf(number) : stored;
    }

    private String wayOut() {
        return switch (type.kind()) {
            case BOOLEAN -> "give TRUE or FALSE";
            case INT, UNSIGNED_INT, LONG, UNSIGNED_LONG, DECIMAL -> "give a number, without quotes";
            case FLOAT16, FLOAT, DOUBLE -> "give a number without quotes, 'NaN', 'Infinity' or '-Infinity'";
            case DATE -> "give a date such as '2024-12-31'";
            case TIME -> "give a time such as '23:59:59.5'";
            case TIMESTAMP, INT96 ->
                type.isInstant()
                        ? "give a timestamp such as '2024-12-31 23:59:59+01:00'"
                        : "give a timestamp without an offset, such as '2024-12-31 23:59:59'";
            case STRING, BINARY -> "give text in single quotes, or bytes";
            default ->
                type.logical().isOrdered()
                        ? "give a " + ValueClass.of(type) + " such as '"
                                + ValueClass.of(type).example() + "'"
                        : type + "s have no order, so only IS NULL applies";
        };
    }
}
