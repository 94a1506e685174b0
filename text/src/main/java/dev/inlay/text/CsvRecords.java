package dev.inlay.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where the fields of a block lie. FastCSV is given each byte as one character, so UTF-8 passes through it unchanged
 * and an unquoted field is never copied. Quoted fields are written back into the block without their escapes.
 */
final class CsvRecords {
    private final char delimiter;
    private final char quote;

    /** A field that is empty and has no quotes. */
    static final long EMPTY = 0;

    /** Each field as its start, its length and whether it was quoted, in one number. */
    private long[] fields = new long[1024];

    /** For each record, and one more, its first field. */
    private int[] firstFields = new int[256];

    private int[] lines = new int[256];
    private int count;

    CsvRecords(char delimiter, char quote) {
        // FastCSV wants two different characters, even where there is neither.
        this.delimiter = delimiter == TextSettings.NO_QUOTE ? '\uFFFE' : delimiter;
        this.quote = quote;
    }

    void parse(InputBlock block) {
        count = 0;
        Handler handler = new Handler(block);
        // The handler yields no records, so asking for one parses them all.
        boolean unused = CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(quote)
                .trimWhitespacesAroundQuotes(block.hasOddQuotes)
                .maxBufferSize(Integer.MAX_VALUE)
                .build(handler, handler.new Feed())
                .iterator()
                .hasNext();
        fields = handler.found;
        // With line ends inside quotes, FastCSV's line numbers can be off.
        if (handler.hasLineForEachRecord()) {
            block.linesToEnd.setOwn(count);
        }
    }

    int count() {
        return count;
    }

    /** The line on which a record begins; the block's first is 1. */
    int line(int record) {
        return lines[record];
    }

    /** How many fields a record has; none if its line is empty. */
    int width(int record) {
        return firstFields[record + 1] - firstFields[record];
    }

    long field(int record, int column) {
        return fields[firstFields[record] + column];
    }

    /** Copies one field of each of {@code count} listed records, or {@code missing} where a record is too short. */
    void gather(int[] records, int from, int count, int column, long missing, long[] into) {
        for (int i = 0; i < count; i++) {
            int record = records[from + i];
            int field = firstFields[record] + column;
            into[i] = field < firstFields[record + 1] ? fields[field] : missing;
        }
    }

    /** The same for consecutive records of a block in which every record has this width. */
    void gatherEvenly(int from, int count, int column, int width, long[] into) {
        for (int i = 0, field = from * width + column; i < count; i++, field += width) {
            into[i] = fields[field];
        }
    }

    static int start(long field) {
        return (int) (field >>> 32);
    }

    static int length(long field) {
        return (int) field >>> 1;
    }

    static int end(long field) {
        return start(field) + length(field);
    }

    static boolean isQuoted(long field) {
        return (field & 1) != 0;
    }

    /** A field without the spaces around it. */
    static String text(InputBlock block, long field) {
        return new String(block.bytes, start(field), length(field), UTF_8).strip();
    }

    static boolean isBlank(InputBlock block, long field) {
        byte[] bytes = block.bytes;
        return length(field) == 0
                || (Ascii.isSpace(bytes[start(field)])
                        && Ascii.trimStart(bytes, start(field), end(field)) == end(field));
    }

    /** How many fields a record has up to its last that is not blank. */
    int filledWidth(InputBlock block, int record) {
        int width = width(record);
        while (width > 0 && isBlank(block, field(record, width - 1))) {
            width--;
        }
        return width;
    }

    private final class Handler extends AbstractBaseCsvCallbackHandler<Object> {
        private final InputBlock block;
        private long[] found = fields;
        private int firstField;

        /** The parser's buffer, and what to add to a position in it to get the one in the block. */
        private char[] parserBuffer = {};

        private int shift;

        /** Where the next field goes that the parser has copied out of its buffer. It trails what was read. */
        private int copied;

        private boolean hasWritten;

        Handler(InputBlock block) {
            this.block = block;
        }

        @Override
        protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
            int start = quoted || buffer != parserBuffer ? putInBlock(buffer, offset, length) : offset + shift;
            if (firstField + index >= found.length) {
                found = Arrays.copyOf(found, 2 * found.length);
            }
            found[firstField + index] = (length == 0 ? EMPTY : (long) start << 32 | 2L * length) | (quoted ? 1 : 0);
        }

        /** Returns where a field starts in the block, and writes it there if the parser has changed or moved it. */
        private int putInBlock(char[] buffer, int offset, int length) {
            byte[] bytes = block.bytes;
            int start = offset + shift;
            if (buffer != parserBuffer) {
                start = copied;
                copied += length;
            } else if (Ascii.indexOf(bytes, start, start + length, quote) == start + length) {
                return start;
            }
            if (!hasWritten) {
                block.linesToEnd.countOwn();
                hasWritten = true;
            }
            for (int i = 0; i < length; i++) {
                bytes[start + i] = (byte) buffer[offset + i];
            }
            return start;
        }

        @Override
        protected @Nullable Object buildRecord() {
            if (count + 1 == lines.length) {
                lines = Arrays.copyOf(lines, 2 * lines.length);
                firstFields = Arrays.copyOf(firstFields, lines.length);
            }
            lines[count++] = (int) getStartingLineNumber();
            firstField += getRecordType() == RecordType.EMPTY ? 0 : getFieldCount();
            firstFields[count] = firstField;
            return null;
        }

        /** At the block's end the parser has begun one more record, if a line end came before it. */
        boolean hasLineForEachRecord() {
            return getStartingLineNumber() == count + 1 && (count == 0 || lines[count - 1] == count);
        }

        private final class Feed extends Reader {
            private final CharsetDecoder widener = ISO_8859_1.newDecoder();
            private final ByteBuffer bytes = ByteBuffer.wrap(block.bytes, 0, block.length);

            @Override
            public int read(char[] into, int offset, int length) {
                int start = bytes.position();
                parserBuffer = into;
                shift = start - offset;
                widener.decode(bytes, CharBuffer.wrap(into, offset, length), false);
                return start == bytes.limit() ? -1 : bytes.position() - start;
            }

            @Override
            public void close() {}
        }
    }
}
