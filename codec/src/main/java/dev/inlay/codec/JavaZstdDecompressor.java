package dev.inlay.codec;

import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;

/**
 * ZSTD by aircompressor, which refuses two things that the format allows: skippable frames, and frames that declare a
 * window above 8 MiB. It never uses that number, since its window is the output, so such a page is decoded from a copy
 * that declares less and leaves out the skippable frames.
 */
final class JavaZstdDecompressor implements Decompressor {
    private static final int MAGIC = 0xFD2F_B528;
    private static final int SKIPPABLE_MAGIC = 0x184D_2A50;
    private static final int SINGLE_SEGMENT = 0x20;
    private static final int RESERVED = 0x08;
    private static final int HAS_CHECKSUM = 0x04;
    private static final int RLE_BLOCK = 1;
    private static final int WINDOW_OFFSET = 5;
    private static final int WINDOW_OF_8_MIB = (23 - 10) << 3;

    private enum Frame {
        PLAIN,
        WIDE_WINDOW,
        SKIPPABLE
    }

    private final ZstdDecompressor library = new ZstdDecompressor();

    @Override
    public int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength)
            throws IOException {
        Cursor frames = new Cursor(in, inOffset, inLength);
        while (frames.remaining() > 0) {
            if (skipFrame(frames) != Frame.PLAIN) {
                byte[] copy = new byte[inLength];
                int length = copyAsPlainFrames(in, inOffset, copy);
                return library.decompress(copy, 0, length, out, outOffset, outLength);
            }
        }
        return library.decompress(in, inOffset, inLength, out, outOffset, outLength);
    }

    private static int copyAsPlainFrames(byte[] in, int inOffset, byte[] copy) throws IOException {
        Cursor frames = new Cursor(in, inOffset, copy.length);
        int length = 0;
        while (frames.remaining() > 0) {
            int start = frames.position();
            Frame frame = skipFrame(frames);
            if (frame != Frame.SKIPPABLE) {
                System.arraycopy(in, start, copy, length, frames.position() - start);
                if (frame == Frame.WIDE_WINDOW) {
                    copy[length + WINDOW_OFFSET] = WINDOW_OF_8_MIB;
                }
                length += frames.position() - start;
            }
        }
        return length;
    }

    /** The layout is that of RFC 8878, section 3.1. */
    private static Frame skipFrame(Cursor in) throws IOException {
        int magic = in.littleEndian(4);
        if ((magic & ~0xF) == SKIPPABLE_MAGIC) {
            in.skip(in.littleEndian(4));
            return Frame.SKIPPABLE;
        }
        int flags = in.littleEndian(1);
        if (magic != MAGIC || (flags & RESERVED) != 0) {
            throw new IOException("it is not a ZSTD frame");
        }
        boolean singleSegment = (flags & SINGLE_SEGMENT) != 0;
        int window = singleSegment ? 0 : in.littleEndian(1);
        int dictionaryIdWidth = (1 << (flags & 3)) >> 1;
        int contentSizeWidth = flags >> 6 == 0 && !singleSegment ? 0 : 1 << (flags >> 6);
        in.skip(dictionaryIdWidth + contentSizeWidth);
        int block;
        do {
            block = in.littleEndian(3);
            in.skip(((block >> 1) & 3) == RLE_BLOCK ? 1 : block >> 3);
        } while ((block & 1) == 0);
        in.skip((flags & HAS_CHECKSUM) != 0 ? 4 : 0);
        return window > WINDOW_OF_8_MIB ? Frame.WIDE_WINDOW : Frame.PLAIN;
    }
}
