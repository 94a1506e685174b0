package dev.inlay.cli.convert;

import dev.inlay.MemoryPolicy;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Cuts a stream of UTF-8 into blocks of whole records, and counts its lines. */
final class Blocks {
    static final int BYTES = 512 << 10;

    private static final int MAX_RECORD_BYTES = (int) MemoryPolicy.TEXT_RECORD.bytes();

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    /** Knows where records end. */
    interface Cutter {
        /**
         * The end of the last whole record in a block that begins with one, or 0 if there is none.
         *
         * @param last whether the input ends with these bytes
         */
        int cut(Block block, boolean last);
    }

    private final InputStream in;
    private final String file;

    /** What was read and not yet handed out. */
    private byte[] rest = {};

    private int restLength;
    private long line = 1;
    private boolean ended;

    Blocks(InputStream in, String file) throws IOException {
        this.in = in;
        this.file = file;
        byte[] start = in.readNBytes(BYTE_ORDER_MARK.length);
        if (!Arrays.equals(start, BYTE_ORDER_MARK)) {
            rest = start;
            restLength = start.length;
        }
    }

    /** Fills the block with about {@code size} bytes, or returns false at the end. */
    boolean next(Block block, int size, Cutter cutter) throws IOException {
        if (!peek(block, size, cutter)) {
            return false;
        }
        skip(block, block.length);
        return true;
    }

    /** Like {@link #next}, but must be followed by {@link #skip}, which decides how much of the block is used up. */
    boolean peek(Block block, int size, Cutter cutter) throws IOException {
        block.file = file;
        block.firstLine = line;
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
            int end = cutter.cut(block, ended && block.length == restLength);
            if (end > 0) {
                block.length = end;
                return true;
            }
        }
    }

    /** The size to try when the record that begins a block is longer than {@code size}. */
    static int larger(int size, Block block) {
        if (size >= MAX_RECORD_BYTES) {
            throw new CommandException(block.place(1) + ": the record is longer than " + Text.bytes(size)
                    + ". If no quote or bracket is left open there, give Java more memory, as with JAVA_OPTS=-Xmx16g");
        }
        return 2 * size;
    }

    void skip(Block block, int count) {
        line += Ascii.countLines(block.bytes, count);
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

    private void fill(Block block, int wanted) throws IOException {
        if (!ended && restLength < wanted) {
            if (block.bytes.length < wanted) {
                block.bytes = Arrays.copyOf(block.bytes, wanted);
            }
            restLength += in.readNBytes(block.bytes, restLength, wanted - restLength);
            ended = restLength < wanted;
        }
    }
}
