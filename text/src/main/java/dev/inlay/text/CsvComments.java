package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Finds the lines that start with {@code #} above the header of a CSV file. They are looked for before the delimiter
 * is, since a comment may hold any commas and quotes. A header may start with # too, as {@code #,name} does.
 */
final class CsvComments {
    private final InputBlock block;
    private final TextSettings options;

    /** Where each of the leading lines that start with # begins. Blank lines may stand among them. */
    private final List<Integer> starts = new ArrayList<>();

    /** Where the first other line begins. */
    private int end;

    CsvComments(InputBlock block, TextSettings options) {
        this.block = block;
        this.options = options;
        while (end < block.length) {
            int lineEnd = lineEnd(end);
            if (block.bytes[end] == '#') {
                starts.add(end);
            } else if (Ascii.trimStart(block.bytes, end, lineEnd) < lineEnd) {
                break;
            }
            end = Math.min(block.length, lineEnd + 1);
        }
    }

    /** Whether the text starts as a comment does, and as the name of a column seldom does. */
    static boolean looksLikeComment(String text) {
        return text.matches("(?s)#[ #!].*");
    }

    /**
     * How many bytes at the block's start are comments.
     *
     * @param table finds the delimiter and the header of some lines
     */
    int length(Function<InputBlock, CsvHead> table) {
        if (starts.isEmpty()) {
            return 0;
        }
        int last = starts.size() - 1;
        if (end == block.length) {
            return last > 0 && looksLikeComment(line(0)) && looksLikeComment(line(last)) ? starts.get(last) : 0;
        }
        CsvHead below = table.apply(block.copy(end, block.length));
        if (below.isEmpty() || below.hasTitle() || !isHeader(last, below)) {
            return end;
        }
        // Rows may start with # as well, as the colour #fff does.
        int header = last;
        while (header > 0 && isLikeRows(header - 1, below)) {
            header--;
        }
        return header == 0 ? 0 : starts.get(header);
    }

    /** Whether the block ends with a comment, which can be judged only by what follows it. */
    boolean isOpen() {
        return end == block.length && !starts.isEmpty() && looksLikeComment(line(starts.size() - 1));
    }

    /** Whether a line belongs to the table: as its header or, if it has none, as a row. */
    private boolean isHeader(int index, CsvHead below) {
        if (options.noHeader) {
            return isLikeRows(index, below);
        } else if (!below.beginsWithValues()) {
            return isLikeRows(index, below) && filledWidth(index, below) > 1 && !below.hasNamesAboveValues();
        }
        // No other line can be the header, unless that has numbers for names.
        long filled = filledWidth(index, below);
        return filled == below.names().size() || (filled > 1 && !looksLikeComment(line(index)));
    }

    private boolean isLikeRows(int index, CsvHead below) {
        return !looksLikeComment(line(index))
                && fields(index, below).size() == below.names().size();
    }

    private long filledWidth(int index, CsvHead below) {
        return fields(index, below).stream().filter(field -> !field.isEmpty()).count();
    }

    private List<String> fields(int index, CsvHead below) {
        InputBlock line = block.copy(starts.get(index), lineEnd(starts.get(index)));
        CsvHead head = new CsvHead(line, true, below.delimiter, options);
        return head.isEmpty() ? List.of() : head.names();
    }

    private String line(int index) {
        int start = starts.get(index);
        return new String(block.bytes, start, lineEnd(start) - start, UTF_8);
    }

    private int lineEnd(int start) {
        int at = start;
        while (at < block.length && !Ascii.isLineEnd(block.bytes[at])) {
            at++;
        }
        return at;
    }
}
