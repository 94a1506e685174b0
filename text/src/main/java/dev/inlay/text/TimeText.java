package dev.inlay.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Takes a written date or timestamp apart. The fields describe the last one parsed, so an instance belongs to one thread. */
final class TimeText {
    static final int NO_DAY = Integer.MIN_VALUE;
    static final int ISO_DATE_LENGTH = 10;

    private static final int[] DAYS_BEFORE_MONTH = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    private static final int DAYS_BEFORE_1970 = 719_162;

    /** Days since 1970 in each order, or {@link #NO_DAY}. They are equal if the spelling leaves no doubt. */
    int dayFirst;

    int monthFirst;

    boolean hasTime;
    boolean hasOffset;

    /** Seconds from the day's start, less the offset. */
    int seconds;

    int nanos;
    int offsetSeconds;

    /** Whether it is spelled as in ISO 8601, though perhaps with a space for the T. */
    boolean isIso;

    private byte[] text = {};
    private int at;
    private int end;

    /** The day in this order or, for none, in both. */
    int day(@Nullable DateOrder order) {
        if (order == null) {
            return dayFirst == monthFirst ? dayFirst : NO_DAY;
        }
        return order == DateOrder.DMY ? dayFirst : monthFirst;
    }

    boolean parse(byte[] bytes, int from, int to) {
        begin(bytes, from, to);
        if (!parseIsoDate() && !parseOtherDate()) {
            return false;
        }
        return at == end || (skipDateEnd() && parseClock() && parseOffset());
    }

    /** A time of day alone. */
    boolean parseTime(byte[] bytes, int from, int to) {
        begin(bytes, from, to);
        return parseClock() && at == end;
    }

    private void begin(byte[] bytes, int from, int to) {
        text = bytes;
        at = from;
        end = to;

        isIso = false;
        hasTime = false;
        hasOffset = false;
        seconds = 0;
        nanos = 0;
        offsetSeconds = 0;
    }

    private boolean parseIsoDate() {
        dayFirst = end - at < ISO_DATE_LENGTH ? NO_DAY : isoDay(text, at);
        monthFirst = dayFirst;
        at += dayFirst == NO_DAY ? 0 : ISO_DATE_LENGTH;
        isIso = dayFirst != NO_DAY;
        return isIso;
    }

    /** The day of the ten bytes 2024-01-31, or {@link #NO_DAY}. */
    static int isoDay(byte[] bytes, int at) {
        int century = twoDigits(bytes, at);
        long pairs = Ascii.threePairs(bytes, at + 2, '-');
        return (century | pairs) < 0
                ? NO_DAY
                : epochDay(100 * century + (byte) pairs, (byte) (pairs >> 24), (byte) (pairs >> 48));
    }

    /** Whether the ten bytes at each of two places are the same. */
    static boolean isSameIsoDate(byte[] bytes, int at, int other) {
        return Ascii.isSameWord(bytes, at + 2, other + 2) && Ascii.isSameWord(bytes, at, other);
    }

    /** The second of the day in the nine bytes T23:59:59, or -1. A space may stand for the T. */
    static int isoSecond(byte[] bytes, int at) {
        long pairs = Ascii.threePairs(bytes, at + 1, ':');
        boolean wellFormed = (bytes[at] == 'T' || bytes[at] == ' ') && pairs >= 0;
        return wellFormed ? secondOfDay((byte) pairs, (byte) (pairs >> 24), (byte) (pairs >> 48)) : -1;
    }

    private static int secondOfDay(int hour, int minute, int second) {
        boolean valid = (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60;
        return valid ? 3600 * hour + 60 * minute + second : -1;
    }

    /** Negative unless both are digits. */
    private static int twoDigits(byte[] bytes, int at) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        return (10 * tens + ones) | ((tens | ones | (9 - tens) | (9 - ones)) >> 31);
    }

    private boolean parseOtherDate() {

        int start = at;
        int first = number(1, 4);
        if (first < 0) {
            int month = monthName();
            int day = skip(' ') ? number(1, 2) : -1;
            skip(',');
            return skip(' ') && setDay(number(4, 4), month, day);
        }
        boolean yearFirst = at - start == 4;
        char separator = at < end ? (char) text[at++] : '?';
        if ("-/. ".indexOf(separator) < 0) {
            return false;
        }
        // 2024.1.5 is more often a version.
        int least = yearFirst && separator == '.' ? 2 : 1;
        boolean named = separator == ' ' || (at < end && text[at] > '9');
        int second = named ? monthName() : number(least, 2);
        if (!skip(separator)) {
            return false;
        } else if (yearFirst) {
            return setDay(first, second, number(least, 2));
        }
        int year = number(4, 4);
        dayFirst = epochDay(year, second, first);
        monthFirst = named ? dayFirst : epochDay(year, first, second);
        return dayFirst != NO_DAY || monthFirst != NO_DAY;
    }

    /** The number of an English month, or 0. */
    private int monthName() {
        int start = at;
        while (at < end && at - start < 10 && text[at] > '9') {
            at++;
        }
        String word = new String(text, start, at - start, ISO_8859_1).toUpperCase(Locale.ROOT);
        for (Month month : Month.values()) {
            if (word.length() >= 3 && month.name().startsWith(word)) {
                return month.getValue();
            }
        }
        return 0;
    }

    private boolean setDay(int year, int month, int day) {
        dayFirst = epochDay(year, month, day);
        monthFirst = dayFirst;
        return dayFirst != NO_DAY;
    }

    private static int epochDay(int year, int month, int day) {
        if (year < 1 || month < 1 || month > 12 || day < 1) {
            return NO_DAY;
        }
        int before = DAYS_BEFORE_MONTH[month - 1];
        if (day > DAYS_BEFORE_MONTH[month] - before && !(month == 2 && day == 29 && Year.isLeap(year))) {
            return NO_DAY;
        }
        // The years whose leap day, if any, has passed.
        int years = year + ((month - 3) >> 31);
        int centuries = years / 100;
        return 365 * (year - 1) + (years >> 2) - centuries + (centuries >> 2) + before + day - 1 - DAYS_BEFORE_1970;
    }

    private boolean skipDateEnd() {
        skip(',');
        return skip('T') || skip(' ');
    }

    private boolean parseClock() {
        hasTime = true;
        int hour = number(1, 2);
        int minute = skip(':') ? number(2, 2) : -1;
        int second = 0;
        if (skip(':')) {
            second = number(2, 2);
            if (skip('.') || skip(',')) {
                int start = at;
                nanos = number(1, 9);
                for (int digits = at - start; digits < 9; digits++) {
                    nanos *= 10;
                }
            }
        }
        if (at < end && text[at] != 'Z') {
            skip(' ');
            boolean afternoon = skipWord("PM");
            if (afternoon || skipWord("AM")) {
                isIso = false;
                hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (afternoon ? 12 : 0);
            }
        }
        seconds = secondOfDay(hour, minute, second);
        return (seconds | nanos) >= 0;
    }

    private boolean parseOffset() {
        skip(' ');
        if (at == end) {
            return true;
        }
        hasOffset = true;
        if (skip('Z') || skipWord("UTC") || skipWord("GMT")) {
            return at == end;
        }
        boolean west = skip('-');
        int hours = west || skip('+') ? number(2, 2) : -1;
        int minutes = skip(':') || at < end ? number(2, 2) : 0;
        offsetSeconds = (west ? -60 : 60) * (60 * hours + minutes);
        seconds -= offsetSeconds;
        return at == end && (hours | minutes) >= 0 && hours <= 18 && minutes < 60;
    }

    /** Accepts only the user's pattern. */
    boolean parsePattern(@Nullable DateTimeFormatter pattern, byte[] bytes, int from, int to) {
        if (pattern == null) {
            return false;
        }
        begin(bytes, from, to);
        String value = new String(bytes, from, to - from, UTF_8);
        try {
            // Most values of other columns are turned away here, without the cost of an exception.
            if (pattern.parseUnresolved(value, new ParsePosition(0)) == null) {
                return false;
            }
            TemporalAccessor parsed = pattern.parse(value);
            LocalDate date = LocalDate.from(parsed);
            LocalTime time = parsed.query(TemporalQueries.localTime());
            ZoneId zone = parsed.query(TemporalQueries.zone());
            if (time == null ? zone != null || hasPartOfTime(parsed) : !setTime(date.atTime(time), zone, parsed)) {
                return false;
            }
            dayFirst = Math.toIntExact(date.toEpochDay());
            monthFirst = dayFirst;
            return true;
        } catch (DateTimeException | ArithmeticException e) {
            return false;
        }
    }

    /** Part of a time, as from 'hh' without 'a', must not be dropped. */
    private static boolean hasPartOfTime(TemporalAccessor parsed) {
        return Arrays.stream(ChronoField.values()).anyMatch(field -> field.isTimeBased() && parsed.isSupported(field));
    }

    /** False for a time that its zone skips or has twice when the clocks change, unless an offset tells which is meant. */
    private boolean setTime(LocalDateTime local, @Nullable ZoneId zone, TemporalAccessor parsed) {
        ZoneOffset offset = parsed.query(TemporalQueries.offset());
        if (offset == null && zone != null) {
            List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
            if (offsets.size() != 1) {
                return false;
            }
            offset = offsets.get(0);
        }
        hasTime = true;
        hasOffset = offset != null;
        offsetSeconds = offset == null ? 0 : offset.getTotalSeconds();
        seconds = local.toLocalTime().toSecondOfDay() - offsetSeconds;
        nanos = local.get(ChronoField.NANO_OF_SECOND);
        return true;
    }

    /** The number in the next digits, or -1 if there are too few. */
    private int number(int least, int most) {
        int start = at;
        int value = 0;
        for (; at < end && at - start < most && NumberText.isDigit(text[at]); at++) {
            value = 10 * value + (text[at] - '0');
        }
        return at - start < least ? -1 : value;
    }

    private boolean skip(char expected) {
        boolean found = at < end && text[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    private boolean skipWord(String word) {
        boolean found = Ascii.equalsIgnoreCase(text, at, Math.min(end, at + word.length()), word);
        at += found ? word.length() : 0;
        return found;
    }
}
