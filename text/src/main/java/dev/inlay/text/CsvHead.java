package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.CorruptFileException;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first records of a CSV file as one delimiter splits them, and which of them is the header. */
final class CsvHead {
    private static final int MAX_RECORDS = 200;
    private static final int MAX_TITLE_RECORDS = 30;

    final char delimiter;
    private final InputBlock block;
    private final TextSettings options;
    private final CsvRecords records;
    private final ValueParser values;
    private final @Nullable DateTimeFormatter datePattern;
    private final int count;

    /** The first record that is not blank, and the header; {@code count} if there is none. */
    private final int first;

    private final int header;

    /** Why the quotes make no sense with this delimiter. */
    private @Nullable CorruptFileException fault;

    CsvHead(InputBlock head, boolean last, char delimiter, TextSettings options) {
        this.delimiter = delimiter;
        this.options = options;
        values = new ValueParser(head.file);
        datePattern = options.of("").datePattern();
        block = head.copy(0, head.length);
        try {
            block.length = new CsvRecordEnds(delimiter, options).lastEnd(block, last);
        } catch (CorruptFileException e) {
            fault = e;
            // The lines still show whether this is the file's delimiter, and so whether the fault is the file's.
            block.hasOddQuotes = false;
        }
        records = new CsvRecords(delimiter, fault == null ? options.quote : TextSettings.NO_QUOTE);
        records.parse(block);
        count = records.count();
        first = nextFilled(0);
        header = options.skip != null || options.noHeader ? first : findHeader();
    }

    private int nextFilled(int from) {
        int record = from;
        while (record < count && records.filledWidth(block, record) == 0) {
            record++;
        }
        return record;
    }

    /** A header below a title is wider than all above it, has only words, and shows by something more that it is one. */
    private int findHeader() {
        int widest = 0;
        for (int record = first; record < Math.min(count, first + MAX_TITLE_RECORDS); record = nextFilled(record + 1)) {
            int width = records.filledWidth(block, record);
            int below = nextFilled(record + 1);
            if (record > first
                    && CsvComments.looksLikeComment(firstField(record))
                    && below < count
                    && !hasValues(below)) {
                continue;
            }
            boolean fitsBelow = below == count
                    || (records.width(below) >= width && records.filledWidth(block, below) <= records.width(record));
            if (record > first && width > widest && fitsBelow && !hasValues(record)) {
                boolean setApart = records.filledWidth(block, record - 1) == 0;
                boolean aboveValues = below < count && hasValues(below);
                // A spreadsheet pads a title to the table's width, where it resembles a header with names missing.
                boolean padded = records.width(first) >= width;
                boolean narrow = 2 * widest <= width;
                boolean belowTitle = widest == 1 && width > 2 && !padded;
                if ((setApart || aboveValues || belowTitle)
                        && (narrow || (setApart && aboveValues) || (!padded && setApart))) {
                    return record;
                }
            }
            widest = Math.max(widest, width);
        }
        return first;
    }

    private String firstField(int record) {
        return CsvRecords.text(block, records.field(record, 0));
    }

    boolean hasTitle() {
        return header > first;
    }

    /** Whether what is taken for the header looks like a row. */
    boolean beginsWithValues() {
        return hasValues(header);
    }

    /** Whether the header shows that it is one: no name is missing, and the row below it has numbers or dates. */
    boolean hasNamesAboveValues() {
        int below = nextFilled(header + 1);
        return !names().contains("") && below < count && hasValues(below);
    }

    /** Whether a field is a number, a date or a boolean. */
    private boolean hasValues(int record) {
        ValueProfile seen = new ValueProfile();
        for (int i = 0; i < records.width(record); i++) {
            byte[] text = CsvRecords.text(block, records.field(record, i)).getBytes(UTF_8);
            if (text.length > 0) {
                seen.addField(values, datePattern, text, 0, text.length, 0);
            }
        }
        return seen.point.finiteCount + seen.comma.finiteCount + seen.temporals + seen.booleans > 0;
    }

    /** Whether no whole header was found, so that more of the file is needed. */
    boolean isEmpty() {
        return header == count;
    }

    /** How well the delimiter explains the records: the more that are as wide as the header, the better; then the wider. */
    long score() {
        if (isEmpty() || records.width(header) < 2) {
            return 0;
        }
        long alike = 0;
        for (int record = header; record < Math.min(count, first + MAX_RECORDS); record++) {
            alike += records.width(record) == records.width(header) ? 1 : 0;
        }
        return (alike << 32) + (fault == null ? 1L << 31 : 0) + records.width(header);
    }

    void checkQuotes() {
        if (fault != null) {
            throw fault;
        }
    }

    List<String> names() {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < records.width(header); i++) {
            names.add(CsvRecords.text(block, records.field(header, i)));
        }
        return names;
    }

    /** Whether the header has a space after each delimiter, as the rows will then have too. */
    boolean isSpaced(InputBlock original) {
        int start = offsetOfLine(original, records.line(header));
        boolean spaced = false;
        boolean quoted = false;
        for (int at = start; at + 1 < original.length && !Ascii.isLineEnd(original.bytes[at]); at++) {
            quoted ^= original.bytes[at] == '"';
            if (!quoted && original.bytes[at] == delimiter && !Ascii.isLineEnd(original.bytes[at + 1])) {
                if (original.bytes[at + 1] != ' ') {
                    return false;
                }
                spaced = true;
            }
        }
        return spaced;
    }

    /** Where the rows begin in the block that this was made from. */
    int offsetOfRows(InputBlock original, boolean hasHeader) {
        int record = hasHeader ? header + 1 : header;
        return record == records.count() ? block.length : offsetOfLine(original, records.line(record));
    }

    /** Where a line begins; the first is 1. */
    static int offsetOfLine(InputBlock block, int line) {
        int at = 0;
        for (int seen = 1; seen < line && at < block.length; at++) {
            boolean half = block.bytes[at] == '\r' && at + 1 < block.length && block.bytes[at + 1] == '\n';
            seen += Ascii.isLineEnd(block.bytes[at]) && !half ? 1 : 0;
        }
        return at;
    }

    /** What is in doubt about the header. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        String place = block.place(records.line(header));
        if (hasTitle()) {
            notes.add(place + " is taken for the header, and what stands above it is left out; "
                    + options.hint(TextOption.SKIP) + " decides otherwise");
        }
        if (CsvComments.looksLikeComment(firstField(header))) {
            notes.add(place + " is taken for the header, though it starts with #; "
                    + options.hint(TextOption.SKIP, block.line(records.line(header))) + " leaves it out");
        }
        if (hasValues(header)) {
            notes.add(place + " is taken for the header, though it has numbers or dates; "
                    + options.hint(TextOption.HEADER, false) + " makes it a row");
        }
        return notes;
    }
}
