package dev.inlay.test.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.schema.Kind;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;

/**
 * A type with values to fill a column, literals to test it, and the plainest possible comparison of the two.
 *
 * @param wider a type that a scan may read the column as
 * @param values gives values for -100 to 100, mostly in ascending order, so that clustered rows can be pruned
 */
record Domain(PrimitiveType type, PrimitiveType wider, IntFunction<Object> values) {
    private static final List<Double> SPECIALS = List.of(
            Double.NaN, Double.longBitsToDouble(-1), -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    private static final List<String> STEMS =
            List.of("", "a", "a%_'", "a-long-common-prefix-" + "é".repeat(40), "az", "ÿ", "～", "😀");

    static final List<Domain> ALL = List.of(
            new Domain(Type.bool(), n -> n > 0),
            new Domain(Type.integer(8, true), Type.int64(), n -> n),
            new Domain(Type.integer(16, false), n -> (n + 100) * 300),
            new Domain(Type.int32(), Type.decimal(25, 3), n -> n * 21_474_836),
            new Domain(Type.integer(32, false), Type.int64(), n -> (1L << 31) + n),
            new Domain(Type.int64(), n -> n < 0 ? Long.MIN_VALUE + (n + 100) : Long.MAX_VALUE - (100 - n)),
            new Domain(Type.int64(), n -> (long) n),
            new Domain(Type.integer(64, false), n -> BigInteger.TWO.pow(63).add(BigInteger.valueOf(n))),
            new Domain(Type.float16(), n -> n / 4f),
            new Domain(Type.float32(), n -> (float) special(n)),
            new Domain(Type.float64(), Domain::special),
            new Domain(Type.float64(), n -> n / 10.0),
            new Domain(Type.decimal(5, 2), Type.decimal(12, 4), n -> BigDecimal.valueOf(n * 7L, 2)),
            new Domain(Type.decimal(18, 0), n -> BigDecimal.valueOf(n * 999_999_999_999_999L)),
            new Domain(Type.decimal(38, 10), n -> BigDecimal.valueOf(n, 1).pow(9)),
            new Domain(bytesDecimal(PhysicalType.FIXED_LEN_BYTE_ARRAY, 5, 10), n -> BigDecimal.valueOf(n * 3L, 2)),
            new Domain(bytesDecimal(PhysicalType.BYTE_ARRAY, 0, 10), n -> BigDecimal.valueOf(n * 3L, 2)),
            new Domain(bytesDecimal(PhysicalType.BYTE_ARRAY, 0, 30), n -> BigDecimal.valueOf(n * 3L, 2)),
            new Domain(Type.date(), LocalDate::ofEpochDay),
            new Domain(
                    Type.time(TimeUnit.MILLIS),
                    Type.time(TimeUnit.NANOS),
                    n -> LocalTime.NOON.plusNanos(n * 1_000_000L)),
            new Domain(Type.timestamp(TimeUnit.MILLIS), Type.timestamp(TimeUnit.NANOS), Instant::ofEpochMilli),
            new Domain(
                    Type.localTimestamp(TimeUnit.MICROS),
                    n -> LocalDate.EPOCH.atStartOfDay().plusYears(n * 19L)),
            new Domain(Type.string(), n -> STEMS.get((n + 100) / 26) + (n % 5 == 0 ? "" : n + 1000)),
            new Domain(Type.binary(), n -> Arrays.copyOf(new byte[] {(byte) (128 + n), -1, -1}, Math.abs(n) % 5)),
            new Domain(Type.fixed(2), n -> new byte[] {(byte) (128 + n / 2), (byte) n}),
            new Domain(Type.uuid(), n -> new UUID(Long.MAX_VALUE + (long) (n / 3), n)));

    Domain(PrimitiveType type, IntFunction<Object> values) {
        this(type, type, values);
    }

    private static PrimitiveType bytesDecimal(PhysicalType physical, int length, int precision) {
        return new PrimitiveType(physical, length, new LogicalType.Decimal(precision, 2));
    }

    private static double special(int n) {
        return n >= 0 && n < SPECIALS.size() ? SPECIALS.get(n) : n / 10.0;
    }

    /** A value of the column, or one that falls between two, or out of its range. */
    Object literal(Random random) {
        Object value = values.apply(random.nextInt(-100, 101));
        int nudge = random.nextBoolean() ? 1 : -1;
        if (random.nextInt(3) > 0) {
            return value;
        }
        return switch (type.kind()) {
            case FLOAT, DOUBLE ->
                random.nextBoolean() ? SPECIALS.get(random.nextInt(6)) : random.nextInt(-100, 100) / 10.0;
            case INT, UNSIGNED_INT, LONG, UNSIGNED_LONG, DECIMAL ->
                new BigDecimal(value.toString())
                        .add(BigDecimal.valueOf(nudge, List.of(0, 1, 12, -20).get(random.nextInt(4))));
            case TIME -> ((LocalTime) value).plusNanos(nudge);
            case TIMESTAMP ->
                value instanceof Instant at ? at.plusNanos(nudge) : ((LocalDateTime) value).plusNanos(nudge);
            case STRING -> value + "0";
            default -> value;
        };
    }

    int compare(Object value, Object literal) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.compare((Boolean) value, (Boolean) literal);
            case FLOAT16, FLOAT, DOUBLE -> Double.compare(rounded(value), rounded(literal));
            case DATE -> ((LocalDate) value).compareTo((LocalDate) literal);
            case TIME -> ((LocalTime) value).compareTo((LocalTime) literal);
            case TIMESTAMP -> instant(value).compareTo(instant(literal));
            case STRING, BINARY, UUID -> Arrays.compareUnsigned(bytes(value), bytes(literal));
            default -> new BigDecimal(value.toString()).compareTo(new BigDecimal(literal.toString()));
        };
    }

    private double rounded(Object number) {
        return (type.kind() == Kind.DOUBLE ? ((Number) number).doubleValue() : ((Number) number).floatValue()) + 0.0;
    }

    private static Instant instant(Object time) {
        return time instanceof Instant instant ? instant : ((LocalDateTime) time).toInstant(ZoneOffset.UTC);
    }

    static byte[] bytes(Object value) {
        if (value instanceof UUID) {
            return HexFormat.of().parseHex(value.toString().replace("-", ""));
        }
        return value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
    }
}
