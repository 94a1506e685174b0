package dev.inlay.jdbc;

import java.math.BigDecimal;
import java.sql.SQLDataException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** How PostgreSQL spells values, and what its driver makes of those that Java lacks. */
final class PostgresText {
    static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private PostgresText() {}

    /** The text of a value for which the driver gave the least or greatest of its class; null for any other. */
    static @Nullable String specialTime(Object value) throws SQLDataException {
        if (value.equals(LocalDate.MAX) || value.equals(LocalDateTime.MAX) || value.equals(OffsetDateTime.MAX)) {
            return "infinity";
        } else if (value.equals(LocalDate.MIN) || value.equals(LocalDateTime.MIN) || value.equals(OffsetDateTime.MIN)) {
            return "-infinity";
        } else if (value instanceof OffsetTime time && time.toLocalTime().equals(LocalTime.MAX)) {
            throw new SQLDataException("the driver drops the offset of 24:00:00; cast the column to text");
        }
        return value.equals(LocalTime.MAX) ? "24:00:00" : null;
    }

    /** Text that the server reads as exactly this value. The driver's own would turn very early dates into infinity. */
    static String literal(Object value) throws SQLDataException {
        if (value instanceof List<?> elements) {
            lengths(elements);
            return array(elements);
        } else if (value instanceof LocalDate day) {
            return dated(day, "");
        } else if (value instanceof LocalDateTime time) {
            return dated(time.toLocalDate(), " " + time.toLocalTime());
        } else if (value instanceof OffsetDateTime zoned) {
            OffsetDateTime time = zoned.withOffsetSameInstant(ZoneOffset.UTC);
            return dated(time.toLocalDate(), " " + time.toLocalTime() + "+00");
        } else if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    private static String dated(LocalDate day, String time) {
        int year = day.getYear();
        if (year >= 1 && year <= 9999) {
            return day + time;
        }
        // The year 0 of java.time is 1 BC.
        return String.format(
                        Locale.ROOT,
                        "%04d-%02d-%02d",
                        year < 1 ? 1 - year : year,
                        day.getMonthValue(),
                        day.getDayOfMonth())
                + time
                + (year < 1 ? " BC" : "");
    }

    private static String array(List<?> elements) throws SQLDataException {
        StringJoiner text = new StringJoiner(",", "{", "}");
        for (Object element : elements) {
            if (element instanceof List<?> inner) {
                text.add(array(inner));
            } else if (element == null) {
                text.add("NULL");
            } else {
                text.add('"' + literal(element).replace("\\", "\\\\").replace("\"", "\\\"") + '"');
            }
        }
        return text.toString();
    }

    /** The length of each dimension. The server would take lists of empty lists for one empty array. */
    private static List<Integer> lengths(@Nullable Object value) throws SQLDataException {
        if (!(value instanceof List<?> elements)) {
            return List.of();
        }
        List<Integer> inner = elements.isEmpty() ? List.of() : lengths(elements.get(0));
        for (Object element : elements) {
            if (inner.contains(0) || !lengths(element).equals(inner)) {
                throw new SQLDataException(
                        "the lists within an array must have one length, and none may be empty or null");
            }
        }
        List<Integer> all = new ArrayList<>(inner);
        all.add(0, elements.size());
        return all;
    }
}
