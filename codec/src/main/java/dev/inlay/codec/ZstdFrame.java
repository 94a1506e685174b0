package dev.inlay.codec;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The framing of ZSTD, as in RFC 8878, section 3.1: a header, and then blocks that each follow a header of their own. */
final class ZstdFrame {
    static final int HAS_CHECKSUM = 0x04;
    static final int LAST_BLOCK = 1;
    static final int LARGEST_BLOCK = 128 << 10;

    /** Where a frame declares its window, if it does. */
    static final int WINDOW_OFFSET = 5;

    private static final int MAGIC = 0xFD2F_B528;
    private static final int SINGLE_SEGMENT = 0x20;
    private static final int RESERVED = 0x08;
    private static final int DICTIONARY_ID = 0x03;
    private static final int RLE_BLOCK = 1;
    private static final int BLOCK_HEADER_BYTES = 3;

    /** A frame that lies from {@code start} up to {@code end}, and holds at most {@code maxContent} bytes. */
    record Part(int start, int end, long maxContent) {}

    private ZstdFrame() {}

    /** Steps over the rest of a header that begins with this magic number, and returns its flags. */
    static int skipHeader(int magic, Cursor in) throws IOException {
        int flags = in.littleEndian(1);
        if (magic != MAGIC || (flags & RESERVED) != 0) {
            throw new IOException("it is not a ZSTD frame");
        }
        int dictionaryIdWidth = (1 << (flags & DICTIONARY_ID)) >> 1;
        int contentSizeWidth = flags >> 6 == 0 && declaresWindow(flags) ? 0 : 1 << (flags >> 6);
        in.skip((declaresWindow(flags) ? 1 : 0) + dictionaryIdWidth + contentSizeWidth);
        return flags;
    }

    static boolean declaresWindow(int flags) {
        return (flags & SINGLE_SEGMENT) == 0;
    }

    /** The byte that declares a window of two to this power. */
    static byte window(int log) {
        return (byte) ((log - 10) << 3);
    }

    /** How many bytes follow a block's header. */
    static int storedSize(int blockHeader) {
        return ((blockHeader >> 1) & 3) == RLE_BLOCK ? 1 : blockHeader >> 3;
    }

    /**
     * Turns the whole blocks among the first {@code length} bytes of a frame into a frame of their own, in place. A block
     * refers only to those before it, so they give the same bytes as before. Null if there is no such block, or if the
     * frame is of a kind that must be read whole, such as one with a checksum of its content.
     */
    static @Nullable Part cut(byte[] data, int offset, int length) {
        Cursor in = new Cursor(data, offset, length);
        int firstBlock;
        int lastBlock = -1;
        int end = -1;
        long maxContent = 0;
        try {
            if ((skipHeader(in.littleEndian(4), in) & (HAS_CHECKSUM | DICTIONARY_ID)) != 0) {
                return null;
            }
            firstBlock = in.position();
            for (int block = 0; (block & LAST_BLOCK) == 0 && in.remaining() >= BLOCK_HEADER_BYTES; ) {
                int start = in.position();
                block = in.littleEndian(BLOCK_HEADER_BYTES);
                if (storedSize(block) > in.remaining()) {
                    break;
                }
                in.skip(storedSize(block));
                lastBlock = start;
                end = in.position();
                maxContent += LARGEST_BLOCK;
            }
        } catch (IOException unusual) {
            return null; // Reading it whole tells a skippable frame from a damaged one.
        }
        if (lastBlock < 0 || maxContent > 1 << 30) {
            return null;
        }
        // The new header states no size. None is shorter, so it fits where the old one was.
        int start = firstBlock - WINDOW_OFFSET - 1;
        System.arraycopy(data, offset, data, start, Integer.BYTES);
        data[start + Integer.BYTES] = 0;
        data[start + WINDOW_OFFSET] = window(Long.SIZE - Long.numberOfLeadingZeros(maxContent - 1));
        data[lastBlock] |= LAST_BLOCK;
        return new Part(start, end, maxContent);
    }
}
