package dev.inlay.text.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.vector.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HexFormat;

/** How a format writes text and null. Bytes that are not UTF-8 become U+FFFD in each. */
public enum Syntax {
    JSON("null"),
    /** Null is an empty field; empty text is a pair of quotes. */
    CSV(""),
    /** As CSV, with all text quoted, and an apostrophe before what a spreadsheet would evaluate. */
    EXCEL(""),
    /** Text as it is. */
    PLAIN("null");

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = ONES << 7;

    /** The characters that start a formula, with their full-width forms. */
    private static final String FORMULA_STARTS = "=+-@\t\r\n＝＋－＠";

    @SuppressWarnings("ImmutableEnumChecker") // It is only ever copied from.
    private final byte[] nullText;

    Syntax(String nullText) {
        this.nullText = nullText.getBytes(UTF_8);
    }

    void writeNull(TextBuffer out) {
        out.add(nullText);
    }

    /** Opens or closes text that is known to need no escapes, such as a date. */
    void writeDelimiter(TextBuffer out) {
        if (this == JSON) {
            out.add('"');
        }
    }

    void writeText(String text, TextBuffer out) {
        byte[] bytes = text.getBytes(UTF_8);
        writeText(bytes, 0, bytes.length, out);
    }

    void writeText(byte[] text, int from, int to, TextBuffer out) {
        int special = nextSpecial(text, from, to);
        if (special < to && !Utf8.isValid(text, special, to - special)) {
            writeText(new String(text, from, to - from, UTF_8), out);
        } else if (this == JSON) {
            writeJson(text, from, special, to, out);
        } else if (this == PLAIN || (this == CSV && !needsQuotes(text, from, special, to))) {
            out.add(text, from, to);
        } else {
            writeQuoted(text, from, special, to, out);
        }
    }

    /** Where the first control character, quote, byte beyond ASCII, or backslash (JSON) or comma (others) is. */
    private int nextSpecial(byte[] text, int from, int to) {
        long other = (this == JSON ? '\\' : ',') * ONES;
        int i = from;
        for (; i < to && i <= text.length - Long.BYTES; i += Long.BYTES) {
            long word = (long) WORDS.get(text, i);
            // A byte turns negative where it matches. Borrows can only mark bytes after the first match.
            long marks = word | (word - ' ' * ONES) | ((word ^ ('"' * ONES)) - ONES) | ((word ^ other) - ONES);
            if ((marks & HIGH_BITS) != 0) {
                return Math.min(to, i + (Long.numberOfTrailingZeros(marks & HIGH_BITS) >>> 3));
            }
        }
        while (i < to && text[i] >= ' ' && text[i] != '"' && text[i] != (byte) other) {
            i++;
        }
        return Math.min(i, to);
    }

    private static void writeJson(byte[] text, int from, int special, int to, TextBuffer out) {
        out.add('"');
        int written = from;
        for (int i = special; i < to; i++) {
            byte b = text[i];
            if ((b >= 0 && b < ' ') || b == '"' || b == '\\') {
                out.add(text, written, i);
                writeEscape((char) b, out);
                written = i + 1;
            }
        }
        out.add(text, written, to);
        out.add('"');
    }

    private static void writeEscape(char c, TextBuffer out) {
        out.add('\\');
        switch (c) {
            case '"', '\\' -> out.add(c);
            case '\n' -> out.add('n');
            case '\r' -> out.add('r');
            case '\t' -> out.add('t');
            default -> out.add(("u" + HexFormat.of().toHexDigits(c)).getBytes(UTF_8));
        }
    }

    /** Spaces at the edges, and what may be a byte order mark, are quoted since some readers drop them. */
    private static boolean needsQuotes(byte[] text, int from, int special, int to) {
        if (from == to || text[from] == ' ' || text[to - 1] == ' ' || text[from] == (byte) 0xEF) {
            return true;
        }
        for (int i = special; i < to; i++) {
            if ((text[i] >= 0 && text[i] < ' ') || text[i] == '"' || text[i] == ',') {
                return true;
            }
        }
        return false;
    }

    private void writeQuoted(byte[] text, int from, int special, int to, TextBuffer out) {
        out.add('"');
        if (this == EXCEL && isFormula(text, from, to)) {
            out.add('\'');
        }
        int written = from;
        for (int i = special; i < to; i++) {
            if (text[i] == '"') {
                out.add(text, written, i + 1);
                written = i;
            }
        }
        out.add(text, written, to);
        out.add('"');
    }

    private static boolean isFormula(byte[] text, int from, int to) {
        int first = from;
        while (first < to && text[first] == ' ') {
            first++;
        }
        if (first == to) {
            return false;
        }
        int c = text[first] >= 0 ? text[first] : new String(text, first, Math.min(4, to - first), UTF_8).codePointAt(0);
        return FORMULA_STARTS.indexOf(c) >= 0;
    }
}
