package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Takes a written number apart. The fields describe the number last parsed, so an instance belongs to one thread. */
final class NumberText {
    private static final int MAX_LENGTH = 1000;
    private static final int MAX_EXPONENT = 9999;
    private static final int UNSIGNED_LONG_DIGITS = 19;
    private static final long[] POWERS = new long[19];

    static {
        POWERS[0] = 1;
        for (int i = 1; i < POWERS.length; i++) {
            POWERS[i] = 10 * POWERS[i - 1];
        }
    }

    /** What stands between groups of three digits. */
    enum Grouping {
        NONE,
        COMMAS,
        /** Points, spaces or apostrophes, which addresses and phone numbers have too. */
        OTHER
    }

    boolean negative;

    /** The digits as an unsigned number, if there are at most 19. */
    long digits;

    /** How many digits there are, from the first that is not zero. */
    int precision;

    /** The value is the digits divided by ten to this power. */
    int scale;

    boolean hasExponent;

    /** A plus sign or leading zeros mark a code, such as a phone number. */
    boolean isCode;

    /** False for NaN and the infinities, which have no digits. */
    boolean finite;

    Grouping grouping = Grouping.NONE;

    /** The result of {@link #toDouble}. */
    double nearest;

    private byte[] text = {};
    private int start;
    private int digitsEnd;

    /** False if the text is no number when {@code mark} is the decimal mark. */
    boolean parse(byte[] bytes, int from, int to, byte mark) {
        int at = from;
        boolean minus = bytes[at] == '-';
        at += minus ? 1 : 0;
        int first = at;
        int point = -1;
        long value = 0;
        for (; at < to; at++) {
            int digit = bytes[at] - '0';
            if (digit >= 0 && digit <= 9) {
                value = 10 * value + digit;
            } else if (bytes[at] == mark && point < 0) {
                point = at;
            } else {
                return parseRare(bytes, from, to, mark);
            }
        }
        int whole = (point < 0 ? to : point) - first;
        if (whole == 0 || point == to - 1 || to - first > MAX_LENGTH) {
            return parseRare(bytes, from, to, mark);
        }
        begin(bytes, first, minus);
        digitsEnd = to;
        digits = value;
        scale = point < 0 ? 0 : to - point - 1;
        precision = whole + scale;
        if (bytes[first] == '0') {
            isCode = whole > 1;
            for (at = first; at < to && (bytes[at] == '0' || at == point); at++) {
                precision -= at == point ? 0 : 1;
            }
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private void begin(byte[] bytes, int first, boolean minus) {
        // Storing a reference costs a barrier, and it is nearly always the same.
        if (text != bytes) {
            text = bytes;
        }
        if (grouping != Grouping.NONE) {
            grouping = Grouping.NONE;
        }
        start = first;
        negative = minus;
        finite = true;
        hasExponent = false;
        isCode = false;
    }

    private boolean parseRare(byte[] bytes, int from, int to, byte mark) {
        boolean typographic = startsWith(bytes, from, to, 0xE2, 0x88, 0x92);
        int at = from + (typographic ? 3 : bytes[from] == '-' || bytes[from] == '+' ? 1 : 0);
        if (at == to || to - at > MAX_LENGTH) {
            return false;
        }
        begin(bytes, at, typographic || bytes[from] == '-');
        digits = 0;
        precision = 0;
        scale = 0;
        if (bytes[at] > '9') {
            return to - at <= 8 && parseWord(new String(bytes, at, to - at, ISO_8859_1));
        }
        at = addDigits(at, to);
        isCode = bytes[from] == '+' || (at - start > 1 && bytes[start] == '0');
        if (at > start && at - start <= 3 && bytes[start] != '0') {
            at = addGroups(at, to, mark);
        }
        if (at >= 0 && at < to && bytes[at] == mark && (at > start || mark == '.')) {
            int fraction = at + 1;
            at = addDigits(fraction, to);
            scale = at - fraction;
            at = scale == 0 ? -1 : at;
        }
        digitsEnd = at;
        return at > start && (at == to || parseExponent(at, to));
    }

    private boolean parseWord(String word) {
        finite = false;
        nearest = switch (word) {
            case "NaN", "nan" -> Double.NaN;
            case "Infinity", "Inf", "inf", "INF" -> negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            default -> 0;
        };
        return nearest != 0;
    }

    private int addDigits(int from, int to) {
        int at = from;
        for (; at < to && isDigit(text[at]); at++) {
            digits = 10 * digits + (text[at] - '0');
            precision += precision > 0 || text[at] != '0' ? 1 : 0;
        }
        return at;
    }

    /** Where the groups end, or -1 if one has not three digits. */
    private int addGroups(int from, int to, byte mark) {
        int at = from;
        while (at < to && text[at] != mark && text[at] == text[from] && separatorLength(at, to) > 0) {
            grouping = text[at] == ',' ? Grouping.COMMAS : Grouping.OTHER;
            int group = at + separatorLength(at, to);
            at = addDigits(group, to);
            if (at - group != 3) {
                return -1;
            }
        }
        return at;
    }

    private int separatorLength(int at, int to) {
        if (text[at] == ',' || text[at] == '.' || text[at] == ' ' || text[at] == '\'') {
            return 1;
        }
        // The no-break space, and the narrow one.
        return startsWith(text, at, to, 0xC2, 0xA0) ? 2 : startsWith(text, at, to, 0xE2, 0x80, 0xAF) ? 3 : 0;
    }

    private boolean parseExponent(int from, int to) {
        int at = from + 1;
        if ((text[from] != 'e' && text[from] != 'E') || at == to) {
            return false;
        }
        boolean minus = text[at] == '-';
        at += minus || text[at] == '+' ? 1 : 0;
        int first = at;
        int exponent = 0;
        for (; at < to && isDigit(text[at]) && exponent <= MAX_EXPONENT; at++) {
            exponent = 10 * exponent + (text[at] - '0');
        }
        hasExponent = true;
        scale += minus ? exponent : -exponent;
        return at == to && at > first;
    }

    private static boolean startsWith(byte[] bytes, int from, int to, int... prefix) {
        for (int i = 0; i < prefix.length; i++) {
            if (from + i >= to || bytes[from + i] != (byte) prefix[i]) {
                return false;
            }
        }
        return true;
    }

    static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    /** Whether only a float can hold it: NaN, an infinity or a negative zero. */
    boolean needsFloat() {
        return !finite || (negative && precision == 0);
    }

    /** Whether it ends in a zero that no printer of floats would write, as 1.50 does. */
    boolean isPadded() {
        return scale > 1 && !hasExponent && text[digitsEnd - 1] == '0';
    }

    /** Whether {@link #unscaled} can give it with this many digits after the point. */
    boolean fitsLong(int wantedScale) {
        int shift = wantedScale - scale;
        if (shift == 0 && precision == UNSIGNED_LONG_DIGITS) {
            return digits >= 0 || (negative && digits == Long.MIN_VALUE);
        }
        return finite && shift >= 0 && precision + shift < UNSIGNED_LONG_DIGITS;
    }

    long unscaled(int wantedScale) {
        return (negative ? -digits : digits) * POWERS[wantedScale - scale];
    }

    BigDecimal toDecimal() {
        StringBuilder plain = new StringBuilder(negative ? "-" : "");
        for (int i = start; i < digitsEnd; i++) {
            if (isDigit(text[i])) {
                plain.append((char) text[i]);
            }
        }
        return new BigDecimal(new BigInteger(plain.toString()), scale);
    }

    /** Sets {@link #nearest}, and tells whether printing that double gives this number again. */
    boolean toDouble() {
        if (!finite) {
            return true;
        }
        double magnitude = precision < UNSIGNED_LONG_DIGITS ? Doubles.printedAs(digits, scale) : Double.NaN;
        boolean same = true;
        if (Double.isNaN(magnitude)) {
            BigDecimal exact = toDecimal().abs();
            magnitude = Double.parseDouble(exact.toString());
            same = Doubles.printsAs(magnitude, exact);
        }
        nearest = negative ? -magnitude : magnitude;
        return same;
    }

    /** Rounds once, where going through a double would round twice. */
    float toFloat() {
        return needsFloat() && toDouble()
                ? (float) nearest
                : Float.parseFloat(toDecimal().toString());
    }
}
