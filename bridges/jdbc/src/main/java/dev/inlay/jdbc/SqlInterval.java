package dev.inlay.jdbc;

import dev.inlay.schema.Field;
import dev.inlay.schema.Type;
import dev.inlay.vector.Interval;
import java.math.BigDecimal;
import java.sql.SQLDataException;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An interval as three signed counts. Parquet's own INTERVAL has no sign, and nothing finer than milliseconds. */
record SqlInterval(long months, long days, long nanos) {
    static final Type STRUCT = Type.struct(
            Field.required("months", Type.int32()),
            Field.required("days", Type.int32()),
            Field.required("nanos", Type.int64()));

    private static final long MINUTE = 60_000_000_000L;
    private static final long HOUR = 60 * MINUTE;

    /** PostgreSQL's default style, as in {@code 1 year 2 mons -3 days +04:05:06.7}. */
    private static final Pattern WORDS = Pattern.compile("(?:([+-]?\\d+) years? ?)?(?:([+-]?\\d+) mon(?:th)?s? ?)?"
            + "(?:([+-]?\\d+) days? ?)?(?:([+-]?)(\\d+):(\\d\\d):([\\d.]+))?");

    @SuppressWarnings("JavaPeriodGetDays") // The months are taken beside the days.
    static SqlInterval parse(String text) throws SQLDataException {
        Matcher words = WORDS.matcher(text);
        if (text.startsWith("P")) {
            String[] parts = text.split("T", 2);
            Period date = parts[0].equals("P") ? Period.ZERO : Period.parse(parts[0]);
            long time = parts.length == 1 ? 0 : nanosOf("PT" + parts[1]);
            return new SqlInterval(date.toTotalMonths(), date.getDays(), time);
        } else if (text.isEmpty() || !words.matches()) {
            throw new SQLDataException("the interval '" + text + "' is not in the style postgres or iso_8601");
        }
        long time = words.group(5) == null
                ? 0
                : nanosOf(words.group(4) + "PT" + words.group(5) + "H" + words.group(6) + "M" + words.group(7) + "S");
        return new SqlInterval(12 * count(words.group(1)) + count(words.group(2)), count(words.group(3)), time);
    }

    private static long nanosOf(String duration) throws SQLDataException {
        try {
            return Duration.parse(duration).toNanos();
        } catch (ArithmeticException e) {
            throw new SQLDataException("the interval's hours are more than the 292 years that nanoseconds reach", e);
        }
    }

    private static long count(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    /** The interval of a plain value of Parquet's INTERVAL, of {@link #STRUCT} or of text; null for any other. */
    static @Nullable SqlInterval of(Object value) throws SQLDataException {
        if (value instanceof Interval interval) {
            return new SqlInterval(interval.months(), interval.days(), interval.millis() * 1_000_000);
        } else if (value instanceof Map<?, ?> parts
                && parts.size() == 3
                && parts.get("months") instanceof Integer months
                && parts.get("days") instanceof Integer days
                && parts.get("nanos") instanceof Long nanos) {
            return new SqlInterval(months, days, nanos);
        }
        return value instanceof String text ? parse(text) : null;
    }

    /** Whether a type of standard SQL counts months rather than time. */
    static boolean countsMonths(String typeName) {
        return typeName.contains("year") || typeName.contains("month");
    }

    /** The plain value for {@link #STRUCT}. */
    List<Long> parts() {
        return List.of(months, days, nanos);
    }

    Interval toParquet() throws SQLDataException {
        if (nanos % 1_000_000 != 0 || (months | days | nanos / 1_000_000) >>> 32 != 0) {
            throw new SQLDataException(this + " does not fit Parquet's interval, of whole milliseconds from 0 up");
        }
        return new Interval(months, days, nanos / 1_000_000);
    }

    /** Whether a type such as {@code interval day to hour} keeps all of it. Databases cut off what follows the last field. */
    boolean endsWithin(String typeName, long finestNanos) {
        return switch (typeName.replaceAll("\\(.*?\\)", "").replaceFirst(".* ", "")) {
            case "year" -> months % 12 == 0 && days == 0 && nanos == 0;
            case "month" -> days == 0 && nanos == 0;
            case "day" -> nanos == 0;
            case "hour" -> nanos % HOUR == 0;
            case "minute" -> nanos % MINUTE == 0;
            default -> nanos % finestNanos == 0;
        };
    }

    /** Text that databases read. It starts with a zero, since a leading minus can count for all parts in PostgreSQL. */
    @Override
    public String toString() {
        BigDecimal seconds = BigDecimal.valueOf(nanos % HOUR, 9).stripTrailingZeros();
        return "0 years " + months + " months " + days + " days " + nanos / HOUR + " hours " + seconds.toPlainString()
                + " seconds";
    }
}
