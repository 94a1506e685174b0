package dev.inlay.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Reads every GZIP member of a page (RFC 1952). GZIPInputStream would copy the input, ignore a damaged later member,
 * and recurse once for each empty one.
 */
final class GzipDecompressor implements Decompressor {
    private static final int MAGIC_AND_DEFLATE = 0x08_8B1F;
    private static final int HAS_HEADER_CRC = 2;
    private static final int HAS_EXTRA = 4;
    private static final int HAS_NAME = 8;
    private static final int HAS_COMMENT = 16;

    private final Inflater inflater = new Inflater(true);
    private final CRC32 crc = new CRC32();

    @Override
    public int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength)
            throws IOException {
        try (NativeBuffers buffers = new NativeBuffers(in, inOffset, inLength, out, outOffset, outLength)) {
            return buffers.deliver(inflateAll(new Cursor(in, inOffset, inLength), buffers.in, buffers.out));
        }
    }

    private int inflateAll(Cursor members, ByteBuffer in, ByteBuffer out) throws IOException {
        while (members.remaining() > 0) {
            skipHeader(members);
            int length = inflate(members, in, out);
            crc.reset();
            crc.update(out.slice(out.position() - length, length));
            if (members.littleEndian(4) != (int) crc.getValue() || members.littleEndian(4) != length) {
                throw new IOException("a member does not match its checksum or length");
            }
        }
        return out.position();
    }

    private int inflate(Cursor members, ByteBuffer in, ByteBuffer out) throws IOException {
        inflater.setInput(in.position(in.limit() - members.remaining()));
        int length;
        try {
            // With all input and output at hand, one call goes as far as it can.
            length = inflater.inflate(out);
        } catch (DataFormatException e) {
            throw new IOException(e.getMessage(), e);
        }
        if (!inflater.finished()) {
            throw new IOException(inflater.needsInput() ? "it is cut short" : "it holds more bytes");
        }
        members.skip(members.remaining() - inflater.getRemaining());
        // Now rather than before the next member, so that an idle inflater does not hold the caller's array.
        inflater.reset();
        return length;
    }

    private static void skipHeader(Cursor in) throws IOException {
        if (in.littleEndian(3) != MAGIC_AND_DEFLATE) {
            throw new IOException("it is not a GZIP member");
        }
        int flags = in.littleEndian(1);
        in.skip(6);
        if ((flags & HAS_EXTRA) != 0) {
            in.skip(in.littleEndian(2));
        }
        for (int texts = Integer.bitCount(flags & (HAS_NAME | HAS_COMMENT)); texts > 0; ) {
            if (in.littleEndian(1) == 0) {
                texts--;
            }
        }
        in.skip((flags & HAS_HEADER_CRC) != 0 ? 2 : 0);
    }

    @Override
    public void close() {
        inflater.end();
    }
}
