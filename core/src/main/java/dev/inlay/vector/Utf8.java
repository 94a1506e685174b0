package dev.inlay.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.InvalidValueException;

/** Text to bytes without loss. */
public final class Utf8 {
    private Utf8() {}

    /**
     * The UTF-8 bytes of {@code text}.
     *
     * @throws InvalidValueException if it has an unpaired surrogate, which {@code getBytes} would turn into {@code ?}
     */
    public static byte[] encode(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        for (int i = 0, end = Utf8Check.hasQuestionMark(bytes) ? text.length() : 0; i < end; i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw new InvalidValueException("The text has an unpaired surrogate at index " + (i - 1));
            }
        }
        return bytes;
    }

    /** Whether the bytes are well-formed UTF-8. */
    public static boolean isValid(byte[] bytes, int offset, int length) {
        return Utf8Check.firstError(bytes, offset, offset + length) < 0;
    }
}
