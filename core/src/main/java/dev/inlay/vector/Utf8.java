package dev.inlay.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.InvalidValueException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Turns text into bytes without loss, and tells well-formed UTF-8 from other bytes without decoding. */
public final class Utf8 {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;

    private Utf8() {}

    /**
     * The UTF-8 bytes of {@code text}.
     *
     * @throws InvalidValueException if it has an unpaired surrogate, which {@code getBytes} would turn into {@code ?}
     */
    public static byte[] encode(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        for (int i = 0, end = hasQuestionMark(bytes) ? text.length() : 0; i < end; i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw new InvalidValueException("The text has an unpaired surrogate at index " + (i - 1));
            }
        }
        return bytes;
    }

    /** Whether the bytes are well-formed UTF-8. */
    public static boolean isValid(byte[] bytes, int offset, int length) {
        return firstError(bytes, offset, offset + length) < 0;
    }

    /** The position of the first byte that is not ASCII, or {@code to}. */
    public static int skipAscii(byte[] bytes, int at, int to) {
        for (; at < to - 31; at += 32) {
            long first = (long) LONG.get(bytes, at) & HIGH_BITS;
            long second = (long) LONG.get(bytes, at + 8) & HIGH_BITS;
            long third = (long) LONG.get(bytes, at + 16) & HIGH_BITS;
            long fourth = (long) LONG.get(bytes, at + 24) & HIGH_BITS;
            if ((first | second | third | fourth) != 0) {
                // A word without a high bit has 64 trailing zeros, and only then does the next word count.
                int bits = Long.numberOfTrailingZeros(fourth);
                bits = thenAlso(Long.numberOfTrailingZeros(third), bits);
                bits = thenAlso(Long.numberOfTrailingZeros(second), bits);
                return at + (thenAlso(Long.numberOfTrailingZeros(first), bits) >>> 3);
            }
        }
        while (at < to - 7 && ((long) LONG.get(bytes, at) & HIGH_BITS) == 0) {
            at += 8;
        }
        while (at < to && bytes[at] >= 0) {
            at++;
        }
        return at;
    }

    private static int thenAlso(int zeros, int more) {
        return zeros + (more & -(zeros >>> 6));
    }

    /** Whether there is a {@code ?}, which is all that {@code getBytes} leaves of a character that it cannot encode. */
    private static boolean hasQuestionMark(byte[] bytes) {
        int last = bytes.length - Long.BYTES;
        long found = 0;
        for (int at = 0; last < 0 && at < bytes.length; at++) {
            found |= questionMarks(bytes[at] & 0xFF);
        }
        for (int at = 0; last >= 0 && at < bytes.length; at += Long.BYTES) {
            found |= questionMarks((long) LONG.get(bytes, Math.min(at, last)));
        }
        return found != 0;
    }

    /** Not zero if the word has a {@code ?}: the XOR clears that byte, and subtracting 1 then sets its high bit. */
    private static long questionMarks(long word) {
        long others = word ^ (LOW_BITS * '?');
        return (others - LOW_BITS) & ~others & HIGH_BITS;
    }

    /** The position of the first malformed character, or -1. Overlong forms and surrogates are malformed. */
    public static int firstError(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            int lead = bytes[at] & 0xFF;
            if (lead < 0x80) {
                at = at + 1 < to && bytes[at + 1] < 0 ? at + 1 : skipAscii(bytes, at, to);
                continue;
            } else if (lead >= 0xC2 && lead < 0xE0 && at + 1 < to && (bytes[at + 1] & 0xC0) == 0x80) {
                at += 2;
                continue;
            }
            int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
            if (lead < 0xC2 || lead > 0xF4 || length > to - at) {
                return at;
            }
            int second = bytes[at + 1] & 0xFF;
            int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
            int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
            if (second < least
                    || second > most
                    || (length > 2 && (bytes[at + 2] & 0xC0) != 0x80)
                    || (length > 3 && (bytes[at + 3] & 0xC0) != 0x80)) {
                return at;
            }
            at += length;
        }
        return -1;
    }
}
