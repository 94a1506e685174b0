package dev.inlay.cli.convert;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches in UTF-8 text for ASCII characters, which are never part of another character. */
final class Ascii {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F * ONES;

    private Ascii() {}

    /** The first position of a character, or {@code to}. */
    static int indexOf(byte[] bytes, int from, int to, int wanted) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long found = matches(bytes, at, wanted);
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >> 3);
            }
        }
        while (at < to && bytes[at] != wanted) {
            at++;
        }
        return at;
    }

    /** How many line ends (LF, CRLF or CR) there are before {@code to}. */
    static int countLines(byte[] bytes, int to) {
        int lines = 0;
        int at = 0;
        for (; at < to - Long.BYTES; at += Long.BYTES) {
            long returns = matches(bytes, at, '\r');
            long alone = returns == 0 ? 0 : returns & ~matches(bytes, at + 1, '\n');
            lines += (int) ((((matches(bytes, at, '\n') | alone) >>> 7) * ONES) >>> 56);
        }
        for (; at < to; at++) {
            lines += bytes[at] == '\n' || (bytes[at] == '\r' && (at + 1 == to || bytes[at + 1] != '\n')) ? 1 : 0;
        }
        return lines;
    }

    /** The high bit of each of eight bytes that is the wanted one. */
    private static long matches(byte[] bytes, int at, int wanted) {
        long difference = (long) WORDS.get(bytes, at) ^ (wanted * ONES);
        return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
    }

    /** Eight bytes, in which a digit has its value. */
    static long digitValues(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at) ^ ('0' * ONES);
    }

    /** With how many digits some {@link #digitValues} begin. */
    static int leadingDigits(long values) {
        return Long.numberOfTrailingZeros((((values & LOW_BITS) + (0x80 - 10) * ONES) | values) & ~LOW_BITS) >> 3;
    }

    /** The number that the first of some {@link #digitValues} make: digits are joined in pairs, fours and eights. */
    static long number(long values, int count) {
        int half = 32 - 4 * count;
        long digits = values << half << half;
        long pairs = ((digits * (1 + (10 << 8))) >>> 8) & 0x00FF00FF00FF00FFL;
        long fours = ((pairs * (1 + (100 << 16))) >>> 16) & 0x0000FFFF0000FFFFL;
        return (fours * (1 + (10_000L << 32))) >>> 32;
    }

    static boolean isLineEnd(byte b) {
        return b == '\n' || b == '\r';
    }

    static boolean isSpace(byte b) {
        return b == ' ' || b == '\t';
    }

    /** Where the text begins without its leading spaces. */
    static int trimStart(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && isSpace(bytes[at])) {
            at++;
        }
        return at;
    }

    static int trimEnd(byte[] bytes, int from, int to) {
        int at = to;
        while (at > from && isSpace(bytes[at - 1])) {
            at--;
        }
        return at;
    }

    /** Compares with a word in capital letters. */
    static boolean equalsIgnoreCase(byte[] bytes, int from, int to, String word) {
        if (to - from != word.length()) {
            return false;
        }
        for (int i = from; i < to; i++) {
            if ((bytes[i] & ~0x20) != word.charAt(i - from)) {
                return false;
            }
        }
        return true;
    }
}
