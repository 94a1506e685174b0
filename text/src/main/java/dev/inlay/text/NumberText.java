package dev.inlay.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;
import tools.jackson.core.io.NumberOutput;

/** Takes a written number apart. The fields describe the number last parsed, so an instance belongs to one thread. */
final class NumberText {
    private static final int MAX_LENGTH = 1000;
    private static final int MAX_EXPONENT = 9999;
    private static final int UNSIGNED_LONG_DIGITS = 19;
    private static final int LONG_DIGITS = 18;

    /** Every number of so many digits survives being stored as a float. */
    private static final int FLOAT_DIGITS = 6;

    private static final Pattern ADDRESS =
            Pattern.compile("(1?\\d?\\d|2[0-4]\\d|25[0-5])(\\.([01]\\d\\d|2[0-4]\\d|25[0-5])){3}");

    static final long[] POWERS = new long[LONG_DIGITS + 1];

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

    boolean hasMark;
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
    private boolean typographic;

    /**
     * The digits of the usual number, quickly, with its {@link #scale}; or -1 for any that needs {@link #parse}. It has
     * no sign, no groups, no exponent, no leading zeros and at most 18 digits.
     */
    long parsePlain(byte[] bytes, int from, int to, byte mark) {
        if (from >= to || to > bytes.length - Long.BYTES) {
            return -1;
        }
        long value = 0;
        int point = -1;
        int at = from;
        do {
            int count = Math.min(Long.BYTES, to - at);
            long word = Ascii.digitValues(bytes, at, count);
            long others = Ascii.nonDigits(word);
            at += count;
            if (others != 0) {
                boolean second = point >= 0 || (others & (others - 1)) != 0;
                point = at - 1 - (Long.numberOfLeadingZeros(others) >> 3);
                if (second || bytes[point] != mark || point == from || point == to - 1) {
                    return -1;
                }
                // The digits before the mark move up into its place.
                long place = others >>> 7;
                word = (word & (place - 1)) << 8 | (word & (-place << 8));
                count--;
            }
            value = value * POWERS[count] + Ascii.number(word);
        } while (at < to);
        int whole = (point < 0 ? to : point) - from;
        int zero = bytes[from] == '0' ? 1 : 0;
        scale = point < 0 ? 0 : to - point - 1;
        return whole + scale - zero > LONG_DIGITS || zero * whole > 1 ? -1 : value;
    }

    /** False if the text is no number when {@code mark} is the decimal mark. */
    boolean parse(byte[] bytes, int from, int to, byte mark) {
        typographic = bytes[from] < 0 && startsWith(bytes, from, to, 0xE2, 0x88, 0x92);
        text = bytes;
        start = from + (typographic ? 3 : bytes[from] == '-' || bytes[from] == '+' ? 1 : 0);
        negative = typographic || bytes[from] == '-';
        isCode = bytes[from] == '+';
        finite = true;
        hasExponent = false;
        grouping = Grouping.NONE;
        digitsEnd = to;
        digits = parsePlain(bytes, start, to, mark);
        hasMark = digits >= 0 && scale > 0;
        if (digits < 0) {
            return start < to && to - start <= MAX_LENGTH && parseRare(to, mark);
        }
        // 1233 / 4096 is just below the logarithm of two.
        int estimate = ((Long.SIZE - Long.numberOfLeadingZeros(digits)) * 1233) >>> 12;
        precision = estimate + (digits >= POWERS[estimate] ? 1 : 0);
        return true;
    }

    private boolean parseRare(int to, byte mark) {
        digits = 0;
        precision = 0;
        scale = 0;
        if (text[start] > '9') {
            return to - start <= 8 && parseWord(new String(text, start, to - start, ISO_8859_1));
        }
        int at = addDigits(start, to);
        isCode |= at - start > 1 && text[start] == '0';
        if (at > start && at - start <= 3 && text[start] != '0') {
            at = addGroups(at, to, mark);
        }
        if (at >= 0 && at < to && text[at] == mark && (at > start || mark == '.')) {
            int fraction = at + 1;
            at = addDigits(fraction, to);
            scale = at - fraction;
            hasMark = true;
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

    /** Whether it is spelled as 12E3 is: like a product's code, and unlike what any printer of floats writes. */
    boolean mayBeCode() {
        return hasExponent && digitsEnd - start > 1 && precision == digitsEnd - start && isDigit(text[digitsEnd + 1]);
    }

    /** Whether it ends in a zero that no printer of floats would write, as 1.50 does. */
    boolean isPadded() {
        return scale > 1 && !hasExponent && text[digitsEnd - 1] == '0';
    }

    /** Whether it has a part that no printer of numbers gives back: an exponent, a long minus or a leading mark. */
    boolean isUnusual() {
        return hasExponent || typographic || (finite && !isDigit(text[start]));
    }

    /** Whether it is also an IPv4 address, as 192.168.100.200 is. */
    boolean mayBeAddress() {
        return grouping == Grouping.OTHER
                && !negative
                && ADDRESS.matcher(new String(text, start, digitsEnd - start, ISO_8859_1))
                        .matches();
    }

    /** Whether printing the float gives this number again, in its shortest form or with as many digits. */
    boolean isKeptBy(float value) {
        boolean fewDigits = precision <= FLOAT_DIGITS && Math.abs(value) >= Float.MIN_NORMAL;
        return fewDigits || isKeptBy((double) value) || isPrinted(NumberOutput.toString(value, true));
    }

    /** Whether printing the double with as many digits gives this number again, as 0.1 gives 0.10000000000000001. */
    boolean isKeptBy(double value) {
        return !finite
                || new BigDecimal(value).subtract(toDecimal()).abs().compareTo(BigDecimal.valueOf(5, scale + 1)) <= 0;
    }

    private boolean isPrinted(String shortest) {
        return new BigDecimal(shortest).compareTo(toDecimal()) == 0;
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
        double magnitude = precision < UNSIGNED_LONG_DIGITS ? ShortestDoubles.printedAs(digits, scale) : Double.NaN;
        boolean same = true;
        if (Double.isNaN(magnitude)) {
            BigDecimal exact = toDecimal().abs();
            magnitude = Double.parseDouble(exact.toString());
            same = ShortestDoubles.printsAs(magnitude, exact);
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
