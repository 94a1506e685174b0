package dev.inlay.cli.shell;

import java.math.BigDecimal;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Text and numbers for people to read, the same in every locale. */
public final class Text {
    private static final String[] BYTE_UNITS = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

    private Text() {}

    /** The text with every character that could steer a terminal or reorder a line written as an escape. */
    public static String harmless(String text) {
        StringBuilder result = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> result.append("\\n");
                case '\r' -> result.append("\\r");
                case '\t' -> result.append("\\t");
                default -> {
                    if (steers(c)) {
                        result.append("\\u").append(HexFormat.of().toHexDigits(c));
                    } else {
                        result.append(c);
                    }
                }
            }
        }
        return result.toString();
    }

    /** Controls, line and paragraph separators, and the marks, embeddings and isolates of bidirectional text. */
    private static boolean steers(char c) {
        return Character.isISOControl(c)
                || c == 0x061C
                || c == 0x200E
                || c == 0x200F
                || (c >= 0x2028 && c <= 0x202E)
                || (c >= 0x2066 && c <= 0x2069);
    }

    /** How many columns of a terminal harmless text takes. */
    static int width(String text) {
        int width = 0;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            width += width(text.codePointAt(i));
        }
        return width;
    }

    private static int width(int codePoint) {
        return codePoint < 0x7F ? 1 : Math.max(0, WCWidth.wcwidth(codePoint));
    }

    /** The text made harmless and cut to {@code width} columns, with an ellipsis where something is missing. */
    public static String shorten(String text, int width) {
        // Characters without width could make a short text of any length.
        boolean tooLong = text.length() > 8 * width;
        String result = harmless(tooLong ? text.substring(0, 8 * width) : text);
        if (!tooLong && width(result) <= width) {
            return result;
        }
        int end = 0;
        for (int used = 0; end < result.length(); end = result.offsetByCodePoints(end, 1)) {
            used += width(result.codePointAt(end));
            if (used >= width) {
                break;
            }
        }
        return result.substring(0, end) + "…";
    }

    /** A plain Java value of a column, with bytes in base64 and nothing for null. */
    public static String value(@Nullable Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return value == null ? "" : value.toString();
    }

    /** A size such as {@code 12.3 MiB}. */
    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int unit = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %s", (double) bytes / (1L << (10 * unit)), BYTE_UNITS[unit - 1]);
    }

    /** A number such as {@code 1,234,567}. */
    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** A count such as {@code 1 row} or {@code 1,234 rows}. */
    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }
}
