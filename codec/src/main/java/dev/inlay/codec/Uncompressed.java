package dev.inlay.codec;

import java.io.IOException;

/** Copies, so that callers need no special case. */
final class Uncompressed implements Compressor, Decompressor {
    @Override
    public int maxCompressedLength(int length) {
        return length;
    }

    @Override
    public int compress(int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
        System.arraycopy(in, inOffset, out, outOffset, inLength);
        return inLength;
    }

    @Override
    public int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength)
            throws IOException {
        if (inLength > outLength) {
            throw new IOException("it holds " + inLength + " bytes");
        }
        System.arraycopy(in, inOffset, out, outOffset, inLength);
        return inLength;
    }

    @Override
    public void close() {}
}
