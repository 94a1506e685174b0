package dev.inlay.vector;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The text of single values, as filters, casts and the names of partition folders spell it. Each parser returns null for
 * text that is not such a value. {@link ValueClass#parse} chooses among them by type.
 */
public final class LiteralText {
    private static final int UUID_LENGTH = 36;

    private LiteralText() {}

    /** The shortest decimal that reads back as a finite double. Java 17's {@code toString} is sometimes longer. */
    public static BigDecimal shortest(double number) {
        BigDecimal decimal = BigDecimal.valueOf(number);
        for (int digits = 15; digits < decimal.precision(); digits++) {
            BigDecimal shorter = round(number, digits);
            if (Double.parseDouble(shorter.toString()) == number) {
                return shorter;
            }
        }
        return decimal;
    }

    /** The shortest decimal that reads back as a finite float. */
    public static BigDecimal shortest(float number) {
        for (int digits = 6; ; digits++) {
            BigDecimal decimal = round(number, digits);
            if (Float.parseFloat(decimal.toString()) == number) {
                return decimal;
            }
        }
    }

    private static BigDecimal round(double number, int digits) {
        return new BigDecimal(number, new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
    }

    /** NaN or an infinity, in any case. */
    public static @Nullable Double nonFinite(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan", "+nan", "-nan" -> Double.NaN;
            case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
            case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
            default -> null;
        };
    }

    /** An ISO date, such as {@code 2024-12-31}. */
    public static @Nullable LocalDate date(String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** An ISO time of day, such as {@code 23:59:59.5}. */
    public static @Nullable LocalTime time(String text) {
        try {
            return LocalTime.parse(text);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** The seconds after midnight of a time that may lie outside the day, such as {@code 24:00} or {@code -00:00:01}. */
    public static @Nullable BigDecimal secondsAfterMidnight(String text) {
        int colon = text.indexOf(':');
        if (colon < 0 || !text.substring(0, colon).matches("-?[0-9]{2,13}")) {
            return null;
        }
        LocalTime withinHour = time("00" + text.substring(colon));
        if (withinHour == null) {
            return null;
        }
        long hours = Math.abs(Long.parseLong(text, 0, colon, 10));
        BigDecimal seconds = BigDecimal.valueOf(withinHour.toNanoOfDay(), 9).add(BigDecimal.valueOf(hours * 3600));
        return text.startsWith("-") ? seconds.negate() : seconds;
    }

    /** An {@link Instant} if the text has an offset, else a {@link LocalDateTime}. A date alone means its midnight. */
    public static @Nullable Object timestamp(String text) {
        String iso = text.replace(' ', 'T').replace('t', 'T').replace('z', 'Z');
        int time = iso.indexOf('T');
        if (time < 0) {
            LocalDate date = date(iso);
            return date == null ? null : date.atStartOfDay();
        }
        int offset = time;
        while (offset < iso.length() && "Z+-".indexOf(iso.charAt(offset)) < 0) {
            offset++;
        }
        try {
            if (offset == iso.length()) {
                return LocalDateTime.parse(iso);
            } else if (iso.startsWith("1000000000-", 1)) {
                // Instant reaches one year further each way than LocalDateTime.
                return Instant.parse(iso);
            }
            int end = text.charAt(offset - 1) == ' ' ? offset - 1 : offset;
            return LocalDateTime.parse(iso.substring(0, end)).toInstant(ZoneOffset.of(iso.substring(offset)));
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Only the full form: {@code UUID.fromString} alone also takes signs, and groups that are too short or too long. */
    public static @Nullable UUID uuid(String text) {
        if (text.length() != UUID_LENGTH
                || text.charAt(8) != '-'
                || text.charAt(13) != '-'
                || text.charAt(18) != '-'
                || text.charAt(23) != '-') {
            return null;
        }
        try {
            return new UUID(
                    hex(text, 0, 8) << 32 | hex(text, 9, 13) << 16 | hex(text, 14, 18),
                    hex(text, 19, 23) << 48 | hex(text, 24, UUID_LENGTH));
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private static long hex(String text, int from, int to) {
        return HexFormat.fromHexDigitsToLong(text, from, to);
    }
}
