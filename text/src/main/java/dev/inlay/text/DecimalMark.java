package dev.inlay.text;

/** What separates a number's whole part from its fraction. The other mark may then group thousands. */
public enum DecimalMark {
    /** As in {@code 1,234.5}. */
    POINT('.'),
    /** As in {@code 1.234,5}. */
    COMMA(',');

    final byte symbol;

    DecimalMark(char symbol) {
        this.symbol = (byte) symbol;
    }
}
