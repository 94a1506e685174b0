package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.CorruptFileException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Names;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A CSV file whose delimiter and header have been found. */
final class CsvFile extends TextFile {
    private static final int HEAD_BYTES = 64 << 10;

    /** In order of preference: a comma is the likeliest to be part of the values. */
    private static final List<Character> DELIMITERS = List.of('\t', ';', ',', '|');

    /** The columns' names, without those that are missing at the header's end. */
    final List<String> names = new ArrayList<>();

    /** How many fields the header has. */
    final int width;

    /** Whether a space follows each delimiter. */
    final boolean spaced;

    final LongAdder emptyRows = new LongAdder();
    private final Set<String> taken = new HashSet<>();
    private final List<String> notes = new ArrayList<>();

    private final InputBlock block = new InputBlock();
    private boolean isWhole;
    private boolean hasComments;

    CsvFile(InputStream text, String name, TextSettings options) throws IOException {
        super(text, name, options);
        char byName = InputFormat.ofName(name) == InputFormat.TSV ? '\t' : ',';
        CsvHead head = readHead(options.preferredDelimiter != null ? options.preferredDelimiter : byName);
        Schema schema = options.general.schema();
        delimiter = head.delimiter;
        List<String> header = head.names();
        width = header.size();
        spaced = head.isSpaced(block);
        if (hasComments) {
            notes.add(name + ": the lines that start with # above the table are left out; "
                    + options.hint(TextOption.SKIP, 0) + " keeps them");
        }
        if (!options.noHeader) {
            nameColumns(header);
            notes.addAll(head.notes());
        } else if (schema != null) {
            nameColumns(schema.fields().stream().map(Field::name).toList());
        } else {
            IntStream.range(0, width).mapToObj(this::nameOf).toList().forEach(names::add);
        }
        blocks.skip(block, head.offsetOfRows(block, !options.noHeader));
    }

    private CsvHead readHead(char usual) throws IOException {
        for (int left = options.skip == null ? 0 : options.skip; left > 0 && peekLines(HEAD_BYTES); ) {
            int end = CsvHead.offsetOfLine(block, left + 1);
            left -= Ascii.countLines(block.bytes, end);
            blocks.skip(block, end);
        }
        Character given = options.delimiter;
        for (int size = HEAD_BYTES; peekLines(size); ) {
            block.checkUtf8(options);
            int secondLine = CsvHead.offsetOfLine(block, 2);
            String firstLine = new String(block.bytes, 0, secondLine, UTF_8);
            if (firstLine.indexOf('\0') >= 0) {
                throw new CorruptFileException(block.place(1) + " has NUL bytes; if it is text, try "
                        + options.hint(TextOption.ENCODING, UTF_16LE));
            } else if (firstLine.matches("(?i)sep=\\p{ASCII}[\r\n]+")) {
                // A line for Excel.
                given = given != null ? given : (Character) firstLine.charAt(4);
                blocks.skip(block, secondLine);
                continue;
            }
            Character known = given;
            CsvComments comments = new CsvComments(block, options);
            if (options.skip == null && comments.isOpen() && !isWhole) {
                blocks.skip(block, 0);
                size = BlockReader.larger(size, block);
                continue;
            }
            int length = options.skip == null ? comments.length(lines -> bestHead(lines, known, usual)) : 0;
            if (length > 0) {
                hasComments = true;
                blocks.skip(block, length);
                continue;
            }
            CsvHead best = bestHead(block, given, usual);
            best.checkQuotes();
            if (!best.isEmpty()) {
                return best;
            }
            blocks.skip(block, isWhole ? block.length : 0);
            size = BlockReader.larger(size, block);
        }
        throw new CorruptFileException(name + " is empty: it has no header and no rows");
    }

    private CsvHead bestHead(InputBlock lines, @Nullable Character given, char usual) {
        if (given != null && given == options.quote && given != TextSettings.NO_QUOTE) {
            throw new CorruptFileException(
                    name + " names its quote character as the delimiter; see " + options.hint(TextOption.QUOTE));
        }
        CsvHead best = new CsvHead(lines, isWhole, given != null ? given : usual, options);
        if (given != null || (usual == '\t' && best.score() > 0)) {
            return best;
        }
        for (char candidate : DELIMITERS) {
            if (candidate != usual
                    && candidate != options.quote
                    && Ascii.indexOf(lines.bytes, 0, lines.length, candidate) < lines.length) {
                CsvHead head = new CsvHead(lines, isWhole, candidate, options);
                boolean preferred = DELIMITERS.indexOf(candidate) < DELIMITERS.indexOf(best.delimiter);
                if (head.score() > best.score() || (head.score() > 0 && head.score() == best.score() && preferred)) {
                    best = head;
                }
            }
        }
        return best;
    }

    private boolean peekLines(int size) throws IOException {
        return blocks.peek(block, size, (lines, last) -> {
            isWhole = last;
            return last ? lines.length : CsvRecordEnds.afterLastLineEnd(lines.bytes, 0, lines.length, lines.length);
        });
    }

    private void nameColumns(List<String> header) {
        int named = header.size();
        while (named > 0 && header.get(named - 1).isEmpty()) {
            named--;
        }
        names.addAll(Names.distinct(header.subList(0, named)));
        taken.addAll(names);
        for (int i = 0; i < named; i++) {
            String given = header.get(i);
            String unique = names.get(i);
            if (!unique.equals(given)) {
                notes.add(name + ": column " + (i + 1) + (given.isEmpty() ? " has no name" : " repeats a name")
                        + " and is called '" + unique + "'");
            }
        }
    }

    /** The name of the column at a position, which may lie beyond the header. */
    String nameOf(int position) {
        return position < names.size() ? names.get(position) : Names.unnamed(position, taken);
    }

    @Override
    boolean next(InputBlock into, int columns) throws IOException {
        // A row takes a byte for each of its fields, and memory for each column.
        int spread = Math.max(1, columns / (4 * (options.ragged || options.keepEmptyRows ? 1 : width)));
        return blocks.next(into, Math.max(256, BlockReader.BYTES / spread), new CsvRecordEnds(delimiter, options));
    }

    @Override
    Parser newParser() {
        return new CsvParser(this);
    }

    @Override
    List<String> notes() {
        List<String> all = new ArrayList<>(notes);
        if (emptyRows.sum() > 0) {
            all.add(name + ": left out " + count(emptyRows.sum(), "row") + " without any value; "
                    + options.hint(TextOption.EMPTY_ROWS, true) + " keeps such rows");
        }
        return all;
    }

    /** Such as {@code 1 row} or {@code 1,234 rows}. */
    static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }
}
