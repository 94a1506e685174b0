package dev.inlay.cli.convert;

import org.jspecify.annotations.Nullable;

/**
 * How the values of a column are written.
 *
 * @param mark the decimal mark
 * @param grouped whether digits may stand in groups
 * @param order null if only dates that leave no doubt may occur
 * @param blanks the kinds of empty field that mean null: {@link #BARE}, {@link #QUOTED} or both
 * @param declared whether the user chose the type, so that 007 is a number and a double may be the nearest one
 */
record Spelling(byte mark, boolean grouped, TimeText.@Nullable Order order, int blanks, boolean declared) {
    static final int BARE = 1;
    static final int QUOTED = 2;

    /** The decimal mark of a column that leaves it open. UTF-8 has no such byte, so only whole numbers are read. */
    static final byte NO_MARK = (byte) 0xFF;

    static final Spelling PLAIN = new Spelling((byte) '.', false, null, BARE, false);
}
