package dev.inlay.reader.source;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * How a text column of {@linkplain SourceFile#constants() constants} spells whole numbers, as in folders named {@code
 * month=01}. A number in a filter compares with such a column as a number.
 */
public enum Numerals {
    /** Every value is a whole number. Text in a filter compares as text. */
    PLAIN,
    /**
     * Every value is a whole number, and leading zeros make all equally long, so that their order is that of numbers.
     * Digits in quotes then bound a range as a number does.
     */
    PADDED,
    /** The values show only while a scan lists its files, and the scan fails on one that it cannot compare. */
    UNLISTED;

    /** The whole number that the text is, in ASCII digits after a minus at most; or null. */
    public static @Nullable BigDecimal parse(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        boolean digits = text.length() > start && text.chars().skip(start).allMatch(c -> c >= '0' && c <= '9');
        return digits ? new BigDecimal(text) : null;
    }

    /** Whether the text is a whole number with leading zeros. */
    public static boolean isPadded(String text) {
        BigDecimal number = parse(text);
        return number != null && !number.toPlainString().equals(text);
    }
}
