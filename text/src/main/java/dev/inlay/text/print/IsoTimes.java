package dev.inlay.text.print;

import static dev.inlay.schema.TimeUnit.SECONDS_PER_DAY;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.inlay.schema.TimeUnit;
import java.time.LocalDate;

/** Dates, times and timestamps as ISO 8601 text, with all the fraction digits of their unit. */
final class IsoTimes {
    private static final int SECONDS_PER_100_HOURS = 360_000;
    private static final long FIRST_DAY_OF_YEAR_0 = -719_528;
    private static final long LAST_DAY_OF_YEAR_9999 = 2_932_896;

    private IsoTimes() {}

    static void writeDate(long day, Syntax syntax, TextBuffer out) {
        open(hasSign(day), syntax, out);
        writeDay(day, out);
        syntax.writeDelimiter(out);
    }

    /** Some files hold times outside the day, such as SQL's 24:00. Those get a sign, or as many hours as they have. */
    static void writeTime(long time, TimeUnit unit, Syntax syntax, TextBuffer out) {
        open(time < 0, syntax, out);
        if (time < 0) {
            out.add('-');
        }
        long second = Math.abs(time / unit.perSecond());
        if (second >= SECONDS_PER_100_HOURS) {
            Numbers.writeLong(second / SECONDS_PER_100_HOURS, out);
            second %= SECONDS_PER_100_HOURS;
        }
        writeClock((int) second, (int) Math.abs(time % unit.perSecond()), unit, out);
        syntax.writeDelimiter(out);
    }

    /** Writes the time {@code fraction} units after an epoch second. */
    static void writeTimestamp(long second, int fraction, TimeUnit unit, boolean utc, Syntax syntax, TextBuffer out) {
        long day = Math.floorDiv(second, SECONDS_PER_DAY);
        open(hasSign(day), syntax, out);
        writeDay(day, out);
        out.add('T');
        writeClock((int) (second - day * SECONDS_PER_DAY), fraction, unit, out);
        if (utc) {
            out.add('Z');
        }
        syntax.writeDelimiter(out);
    }

    private static void open(boolean signed, Syntax syntax, TextBuffer out) {
        syntax.writeDelimiter(out);
        if (syntax == Syntax.EXCEL && signed) {
            out.add('\'');
        }
    }

    private static boolean hasSign(long day) {
        return day < FIRST_DAY_OF_YEAR_0 || day > LAST_DAY_OF_YEAR_9999;
    }

    private static void writeDay(long day, TextBuffer out) {
        LocalDate date = LocalDate.ofEpochDay(day);
        if (hasSign(day)) {
            out.add(date.toString().getBytes(US_ASCII));
            return;
        }
        byte[] text = out.reserve(10);
        int at = out.size;
        putTwoDigits(date.getYear() / 100, text, at);
        putTwoDigits(date.getYear() % 100, text, at + 2);
        text[at + 4] = '-';
        putTwoDigits(date.getMonthValue(), text, at + 5);
        text[at + 7] = '-';
        putTwoDigits(date.getDayOfMonth(), text, at + 8);
        out.size = at + 10;
    }

    private static void writeClock(int second, int fraction, TimeUnit unit, TextBuffer out) {
        byte[] text = out.reserve(18);
        int at = out.size;
        putTwoDigits(second / 3600, text, at);
        text[at + 2] = ':';
        putTwoDigits(second / 60 % 60, text, at + 3);
        text[at + 5] = ':';
        putTwoDigits(second % 60, text, at + 6);
        text[at + 8] = '.';
        out.size = at + (unit == TimeUnit.MILLIS ? 12 : unit == TimeUnit.MICROS ? 15 : 18);
        for (int i = out.size - 3, rest = fraction; i > at + 8; i -= 3, rest /= 1000) {
            text[i] = (byte) ('0' + rest / 100 % 10);
            putTwoDigits(rest % 100, text, i + 1);
        }
    }

    private static void putTwoDigits(int value, byte[] text, int at) {
        text[at] = (byte) ('0' + value / 10);
        text[at + 1] = (byte) ('0' + value % 10);
    }
}
