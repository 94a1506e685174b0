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
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The text of values in filters. Each parser returns null for text that is not such a value. */
public final class LiteralText {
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

    public static @Nullable LocalDate date(String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeException e) {
            return null;
        }
    }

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

    /** Only the full form: {@code UUID.fromString} alone also takes {@code 1-2-3-4-5}. */
    public static @Nullable UUID uuid(String text) {
        try {
            UUID uuid = UUID.fromString(text);
            return uuid.toString().equalsIgnoreCase(text) ? uuid : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
