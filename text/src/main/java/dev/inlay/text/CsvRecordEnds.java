package dev.inlay.text;

import dev.inlay.CorruptFileException;

/** Finds where CSV records end, going from quote to quote, and refuses quotes that would make a parser lose data. */
final class CsvRecordEnds implements BlockReader.RecordEnds {
    private final TextSettings options;

    private final char delimiter;
    private final char quote;

    CsvRecordEnds(char delimiter, TextSettings options) {
        this.options = options;
        this.delimiter = delimiter;
        this.quote = options.quote;
    }

    @Override
    public int lastEnd(InputBlock block, boolean last) {
        // Looking back for a line end at every quote is slow, and the last one is usually near the block's end.
        int end = lastEndAfter(block.length - block.length / 16, block, last);
        return end > 0 ? end : lastEndAfter(0, block, last);
    }

    private int lastEndAfter(int from, InputBlock block, boolean last) {
        byte[] bytes = block.bytes;
        int length = block.length;
        block.hasOddQuotes = false;
        int end = 0;
        int at = 0;
        while (true) {
            int open = quote == TextSettings.NO_QUOTE ? length : Ascii.indexOf(bytes, at, length, quote);
            end = Math.max(end, afterLastLineEnd(bytes, Math.max(from, at), open, length));
            if (open == length) {
                return last ? length : end;
            }
            int before = open;
            while (before > 0 && isPadding(bytes[before - 1])) {
                before--;
            }
            if (before > 0 && !endsField(bytes[before - 1])) {
                // Inside a field a quote is plain text, as in 5" disk.
                at = open + 1;
                continue;
            }
            int close = closingQuote(bytes, open, length);
            at = close + 1;
            while (at < length && isPadding(bytes[at])) {
                at++;
            }
            if (at >= length && !last) {
                return end;
            } else if (close == length) {
                throw new CorruptFileException(block.placeOfByte(open) + ": a quote opens and never closes" + remedy());
            } else if (at < length && !endsField(bytes[at])) {
                throw new CorruptFileException(block.placeOfByte(open) + ": text follows the closing quote of "
                        + ExampleValue.quote(bytes, open, at + 1) + remedy());
            }
            block.hasOddQuotes |= before < open || at > close + 1;
            // The fast parser takes this LF for the second half of a CR inside the quotes, and drops the field.
            block.hasOddQuotes |= at < length && bytes[at] == '\n' && Ascii.indexOf(bytes, open, close, '\r') < close;
        }
    }

    private String remedy() {
        return "; mend it, or pass " + options.hint(TextOption.QUOTING, false)
                + " if quotes are plain text in this file";
    }

    private int closingQuote(byte[] bytes, int open, int length) {
        int close = Ascii.indexOf(bytes, open + 1, length, quote);
        while (close + 1 < length && bytes[close + 1] == quote) {
            close = Ascii.indexOf(bytes, close + 2, length, quote);
        }
        return close;
    }

    /** A CR that is the last of {@code length} bytes does not count, since its LF may follow. */
    static int afterLastLineEnd(byte[] bytes, int from, int to, int length) {
        for (int at = to; at > from; at--) {
            if (bytes[at - 1] == '\n' || (bytes[at - 1] == '\r' && at < length)) {
                return at;
            }
        }
        return 0;
    }

    private boolean endsField(byte b) {
        return b == delimiter || Ascii.isLineEnd(b);
    }

    /** What FastCSV skips around quotes. */
    private boolean isPadding(byte b) {
        return b >= 0 && b <= ' ' && !endsField(b);
    }
}
