package dev.inlay.codec;

import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;

/**
 * ZSTD by aircompressor, which refuses two things that the format allows: skippable frames, and frames that declare a
 * window above 8 MiB. It never uses that number, since its window is the output, so such a page is decoded from a copy
 * that declares less and leaves out the skippable frames.
 */
final class JavaZstdDecompressor implements Decompressor {
    private static final int SKIPPABLE_MAGIC = 0x184D_2A50;
    private static final byte WINDOW_OF_8_MIB = ZstdFrame.window(23);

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
            if (skipFrame(in, frames) != Frame.PLAIN) {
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
            Frame frame = skipFrame(in, frames);
            if (frame != Frame.SKIPPABLE) {
                System.arraycopy(in, start, copy, length, frames.position() - start);
                if (frame == Frame.WIDE_WINDOW) {
                    copy[length + ZstdFrame.WINDOW_OFFSET] = WINDOW_OF_8_MIB;
                }
                length += frames.position() - start;
            }
        }
        return length;
    }

    private static Frame skipFrame(byte[] data, Cursor in) throws IOException {
        int start = in.position();
        int magic = in.littleEndian(4);
        if ((magic & ~0xF) == SKIPPABLE_MAGIC) {
            in.skip(in.littleEndian(4));
            return Frame.SKIPPABLE;
        }
        int flags = ZstdFrame.skipHeader(magic, in);
        int window = ZstdFrame.declaresWindow(flags) ? data[start + ZstdFrame.WINDOW_OFFSET] & 0xFF : 0;
        int block;
        do {
            block = in.littleEndian(3);
            in.skip(ZstdFrame.storedSize(block));
        } while ((block & ZstdFrame.LAST_BLOCK) == 0);
        in.skip((flags & ZstdFrame.HAS_CHECKSUM) != 0 ? 4 : 0);
        return window > WINDOW_OF_8_MIB ? Frame.WIDE_WINDOW : Frame.PLAIN;
    }
}
