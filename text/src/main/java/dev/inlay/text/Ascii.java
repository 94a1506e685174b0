package dev.inlay.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches in UTF-8 text for ASCII characters, which are never part of another character. */
final class Ascii {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F * ONES;
    private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;

    /** Line ends are counted in the eight bytes of one number, and no more words than this may add to them. */
    private static final int COUNTED_BYTES = 128 * Long.BYTES;

    /** The third and the sixth byte. */
    private static final long SEPARATORS = 1L << 16 | 1L << 40;

    private Ascii() {}

    /** The first position of a character, or {@code to}. */
    static int indexOf(byte[] bytes, int from, int to, int wanted) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long found = firstMatch(bytes, at, wanted);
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
        for (; at < to - COUNTED_BYTES; at += COUNTED_BYTES) {
            lines += countLinesOfPiece(bytes, at);
        }
        for (; at < to; at++) {
            lines += bytes[at] == '\n' || (bytes[at] == '\r' && (at + 1 == to || bytes[at + 1] != '\n')) ? 1 : 0;
        }
        return lines;
    }

    /** The line ends in {@link #COUNTED_BYTES}, which one more byte must follow. */
    private static int countLinesOfPiece(byte[] bytes, int from) {
        long counts = 0;
        long returns = 0;
        for (int i = 0; i < COUNTED_BYTES; i += Long.BYTES) {
            counts += matches(bytes, from + i, '\n') >>> 7;
            returns |= firstMatch(bytes, from + i, '\r');
        }
        for (int i = 0; returns != 0 && i < COUNTED_BYTES; i += Long.BYTES) {
            counts += (matches(bytes, from + i, '\r') & ~matches(bytes, from + i + 1, '\n')) >>> 7;
        }
        long pairs = (counts & EVEN_BYTES) + ((counts >>> 8) & EVEN_BYTES);
        return (int) ((pairs * 0x0001000100010001L) >>> 48);
    }

    /** Like {@link #matches} and cheaper, but only right up to the first match. */
    private static long firstMatch(byte[] bytes, int at, int wanted) {
        long difference = (long) WORDS.get(bytes, at) ^ (wanted * ONES);
        return (difference - ONES) & ~difference & ~LOW_BITS;
    }

    /** The high bit of each of eight bytes that is the wanted one. */
    private static long matches(byte[] bytes, int at, int wanted) {
        long difference = (long) WORDS.get(bytes, at) ^ (wanted * ONES);
        return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
    }

    /** Whether the eight bytes at each of two places are the same. */
    static boolean isSameWord(byte[] bytes, int at, int other) {
        return (long) WORDS.get(bytes, at) == (long) WORDS.get(bytes, other);
    }

    /** The values of one to eight digits, padded to eight with leading zeros. Eight bytes must be readable. */
    static long digitValues(byte[] bytes, int at, int count) {
        return ((long) WORDS.get(bytes, at) ^ ('0' * ONES)) << (Long.SIZE - Byte.SIZE * count);
    }

    /** The high bit of each of some {@link #digitValues} that is not a digit's. */
    static long nonDigits(long values) {
        return (((values & LOW_BITS) + (0x80 - 10) * ONES) | values) & ~LOW_BITS;
    }

    /** The numbers of eight bytes such as 23:59:59, in the first, fourth and seventh byte; or -1 for other text. */
    static long threePairs(byte[] bytes, int at, char separator) {
        long values = digitValues(bytes, at, Long.BYTES) ^ ((separator ^ '0') * SEPARATORS);
        return (nonDigits(values) | (values & (0xFF * SEPARATORS))) != 0 ? -1 : 10 * values + (values >>> 8);
    }

    /** The number that some {@link #digitValues} make: digits are joined in pairs, fours and eights. */
    static long number(long digits) {
        long pairs = ((digits * (1 + (10 << 8))) >>> 8) & EVEN_BYTES;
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
