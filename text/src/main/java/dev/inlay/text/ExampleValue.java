package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A value to show to the user, and where it stands.
 *
 * @param value in quotes, and cut short
 */
record ExampleValue(String value, String file, long line) {
    static final int MAX_SHOWN = 48;

    ExampleValue(byte[] bytes, int from, int to, String file, long line) {
        this(quote(bytes, from, to), file, line);
    }

    /** UTF-8 text in quotes, and cut short. */
    static String quote(byte[] bytes, int from, int to) {
        return "'" + shorten(new String(bytes, from, Math.min(to - from, 8 * MAX_SHOWN), UTF_8), MAX_SHOWN) + "'";
    }

    /** Text on one line, of at most so many characters. */
    static String shorten(String text, int length) {
        String line = text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t");
        boolean fits = line.codePointCount(0, line.length()) <= length;
        return fits ? line : line.substring(0, line.offsetByCodePoints(0, length - 1)) + "…";
    }

    String unquoted() {
        return value.substring(1, value.length() - 1);
    }

    @Override
    public String toString() {
        return value + " in line " + line + " of " + file;
    }
}
