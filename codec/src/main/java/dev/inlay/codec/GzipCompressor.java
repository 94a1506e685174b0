package dev.inlay.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Writes a page as one GZIP member. */
final class GzipCompressor implements Compressor {
    /** Magic, deflate, no flags, no time, unknown system. */
    private static final byte[] HEADER = {0x1F, (byte) 0x8B, 8, 0, 0, 0, 0, 0, 0, (byte) 0xFF};

    private static final int TRAILER_LENGTH = 8;

    @Override
    public int maxCompressedLength(int length) {
        // The JDK may be linked to any zlib, so this allows for the worst: nine bits a byte, and block headers.
        return length + (length >> 3) + (length >> 6) + 32 + HEADER.length + TRAILER_LENGTH;
    }

    @Override
    public int compress(int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
        CRC32 crc = new CRC32();
        crc.update(in, inOffset, inLength);
        // A new one for each page: it is cheap beside deflating, and a change of level would alter the next output.
        Deflater deflater = new Deflater(level, true);
        try (NativeBuffers buffers = new NativeBuffers(in, inOffset, inLength, out, outOffset, outLength)) {
            ByteBuffer member = buffers.out.order(ByteOrder.LITTLE_ENDIAN).put(HEADER);
            deflater.setInput(buffers.in);
            deflater.finish();
            while (!deflater.finished() && member.hasRemaining()) {
                deflater.deflate(member);
            }
            return buffers.deliver(
                    member.putInt((int) crc.getValue()).putInt(inLength).position());
        } finally {
            deflater.end();
        }
    }
}
