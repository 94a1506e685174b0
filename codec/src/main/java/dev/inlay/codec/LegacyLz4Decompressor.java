package dev.inlay.codec;

import dev.inlay.metadata.CompressionCodec;
import java.io.IOException;

/**
 * The deprecated LZ4 codec, which writers took to mean two things. Hadoop's framing repeats a big-endian uncompressed
 * size, then blocks that add up to it, each behind its compressed size. Others wrote one bare block. Nothing marks
 * which, so a page is bare unless the framing accounts for every byte in and out.
 */
record LegacyLz4Decompressor(Decompressor blocks) implements Decompressor {
    /** Any provider of bare blocks can read the deprecated codec. */
    record Provider(CodecProvider raw) implements CodecProvider {
        @Override
        public CompressionCodec codec() {
            return CompressionCodec.LZ4;
        }

        @Override
        public String implementation() {
            return raw.implementation();
        }

        @Override
        public Decompressor newDecompressor() {
            return new LegacyLz4Decompressor(raw.newDecompressor());
        }

        @Override
        public Compressor newCompressor() {
            throw new UnsupportedOperationException("LZ4 is read only");
        }
    }

    @Override
    public int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength)
            throws IOException {
        try {
            decompressFrames(in, new Cursor(in, inOffset, inLength), out, outOffset, outOffset + outLength);
            return outLength;
        } catch (IOException | RuntimeException notFramed) {
            try {
                return blocks.decompress(in, inOffset, inLength, out, outOffset, outLength);
            } catch (IOException | RuntimeException notBare) {
                notBare.addSuppressed(notFramed);
                throw new IOException("it is neither Hadoop frames nor a bare block", notBare);
            }
        }
    }

    private void decompressFrames(byte[] in, Cursor frames, byte[] out, int outOffset, int outEnd) throws IOException {
        int position = outOffset;
        while (frames.remaining() > 0) {
            int frameLength = frames.bigEndianInt();
            if (frameLength < 0 || frameLength > outEnd - position) {
                throw new IOException("a frame is longer than the page");
            }
            int frameEnd = position + frameLength;
            while (position < frameEnd) {
                int blockLength = frames.bigEndianInt();
                position += blocks.decompress(
                        in, frames.skip(blockLength), blockLength, out, position, frameEnd - position);
            }
        }
        if (position != outEnd) {
            throw new IOException("the frames are shorter than the page");
        }
    }

    @Override
    public void close() {
        blocks.close();
    }
}
