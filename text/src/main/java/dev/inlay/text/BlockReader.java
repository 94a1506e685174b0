package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.CorruptFileException;
import dev.inlay.LimitExceededException;
import dev.inlay.MemoryPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.apache.commons.io.input.ReaderInputStream;

/** Cuts a stream of UTF-8 into blocks of whole records, and counts its lines. */
final class BlockReader {
    static final int BYTES = 512 << 10;

    private static final int MAX_RECORD_BYTES = (int) MemoryPolicy.TEXT_RECORD.bytes();

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    /** Knows where records end. */
    interface RecordEnds {
        /**
         * The end of the last whole record in a block that begins with one, or 0 if there is none.
         *
         * @param last whether the input ends with these bytes
         */
        int lastEnd(InputBlock block, boolean last);
    }

    private final InputStream in;
    private final String file;
    private final TextSettings options;

    /** What was read and not yet handed out. */
    private byte[] rest = {};

    private int restLength;
    private long offset;
    private LineCount lines = LineCount.NONE;
    private boolean ended;

    /** @param bytes in the encoding of the options */
    BlockReader(InputStream bytes, String file, TextSettings options) throws IOException {
        this.in = options.encoding.equals(UTF_8)
                ? bytes
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(bytes, options.encoding.newDecoder()))
                        .setCharsetEncoder(UTF_8.newEncoder())
                        .get();
        this.file = file;
        this.options = options;
        rest = new byte[BYTE_ORDER_MARK.length];
        read(rest, rest.length);
        if (Arrays.equals(rest, BYTE_ORDER_MARK)) {
            restLength = 0;
        }
    }

    /**
     * Fills the block with about {@code size} bytes, or returns false at the end. Its {@link InputBlock#linesToEnd} refer
     * to its bytes until they are counted.
     */
    boolean next(InputBlock block, int size, RecordEnds recordEnds) throws IOException {
        if (!peek(block, size, recordEnds)) {
            return false;
        }
        useUp(block, block.length);
        block.linesToEnd = lines;
        return true;
    }

    /** Like {@link #next}, but must be followed by {@link #skip}, which decides how much of the block is used up. */
    boolean peek(InputBlock block, int size, RecordEnds recordEnds) throws IOException {
        block.file = file;
        block.offset = offset;
        block.linesBefore = lines;
        if (block.bytes.length < restLength || block.bytes.length > 4 * BYTES) {
            block.bytes = new byte[restLength];
        }
        System.arraycopy(rest, 0, block.bytes, 0, restLength);
        for (int wanted = size; ; wanted = larger(wanted, block)) {
            fill(block, wanted);
            block.length = Math.min(wanted, restLength);
            if (block.length == 0) {
                return false;
            }
            int end = recordEnds.lastEnd(block, ended && block.length == restLength);
            if (end > 0) {
                block.length = end;
                return true;
            }
        }
    }

    /** The size to try when the record that begins a block is longer than {@code size}. */
    static int larger(int size, InputBlock block) {
        if (size >= MAX_RECORD_BYTES) {
            throw new LimitExceededException(block.place(1) + ": the record is longer than " + (size >> 20)
                    + " MiB. If no quote or bracket is left open there, give Java more memory, as with -Xmx16g");
        }
        return 2 * size;
    }

    void skip(InputBlock block, int count) {
        useUp(block, count);
        // The block is about to be filled again.
        lines.total();
    }

    private void useUp(InputBlock block, int count) {
        lines = new LineCount(lines, block.bytes, count);
        offset += count;
        restLength -= count;
        if (rest.length < restLength) {
            rest = new byte[restLength];
        }
        System.arraycopy(block.bytes, count, rest, 0, restLength);
    }

    /** Puts a byte before what is left. */
    void unread(byte first) {
        if (rest.length == restLength) {
            rest = Arrays.copyOf(rest, restLength + 1);
        }
        System.arraycopy(rest, 0, rest, 1, restLength++);
        rest[0] = first;
    }

    private void fill(InputBlock block, int wanted) throws IOException {
        if (!ended && restLength < wanted) {
            if (block.bytes.length < wanted) {
                block.bytes = Arrays.copyOf(block.bytes, wanted);
            }
            read(block.bytes, wanted);
        }
    }

    /** Reads on until {@code wanted} bytes are waiting in the array, or the input ends. */
    private void read(byte[] into, int wanted) throws IOException {
        try {
            while (!ended && restLength < wanted) {
                int count = in.read(into, restLength, wanted - restLength);
                ended = count < 0;
                restLength += Math.max(0, count);
            }
        } catch (CharacterCodingException e) {
            throw new CorruptFileException(
                    file + " has bytes that are not " + options.encoding + ", in line "
                            + (lines.total() + 1 + Ascii.countLines(into, restLength)) + " or soon after; check "
                            + options.hint(TextOption.ENCODING),
                    e);
        }
    }
}
