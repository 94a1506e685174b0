package dev.inlay.codec;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** Snappy by snappy-java, which reports some bad input as an Error. */
final class NativeSnappy implements Compressor, Decompressor {
    NativeSnappy() {
        // Loads the library now, while a failure can still choose another.
        Snappy.maxCompressedLength(0);
    }

    @Override
    public int maxCompressedLength(int length) {
        try {
            return Snappy.maxCompressedLength(length);
        } catch (SnappyError tooLarge) {
            return -1;
        }
    }

    @Override
    public int compress(int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
        try {
            return Snappy.compress(in, inOffset, inLength, out, outOffset);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength)
            throws IOException {
        try {
            // The library takes no output limit: it writes as much as the stream declares.
            long declared = Integer.toUnsignedLong(Snappy.uncompressedLength(in, inOffset, inLength));
            if (declared > outLength) {
                throw new IOException("it declares " + declared + " bytes");
            }
            return Snappy.uncompress(in, inOffset, inLength, out, outOffset);
        } catch (SnappyError e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {}
}
