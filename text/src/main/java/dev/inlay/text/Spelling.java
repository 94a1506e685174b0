package dev.inlay.text;

import org.jspecify.annotations.Nullable;

/**
 * How one file writes the numbers and dates of a column.
 *
 * @param mark the decimal mark
 * @param grouped whether digits may stand in groups
 * @param needsMark whether every number must have the mark, because 2 beside "2,4" would make it a list
 * @param order null if only dates that leave no doubt may occur
 */
record Spelling(
        byte mark,
        boolean grouped,
        boolean needsMark,
        @Nullable DateOrder order) {
    /** The decimal mark of a column that leaves it open. UTF-8 has no such byte, so only whole numbers are read. */
    static final byte NO_MARK = (byte) 0xFF;

    static final Spelling PLAIN = new Spelling((byte) '.', false, false, null);

    private static final Spelling WHOLE_NUMBERS = new Spelling(NO_MARK, false, false, null);

    /** What may be assumed of a file that has shown nothing yet. Among semicolons, 1.234 may be over a thousand. */
    static Spelling usual(TextFile file) {
        return file.delimiter == ';' ? WHOLE_NUMBERS : PLAIN;
    }
}
