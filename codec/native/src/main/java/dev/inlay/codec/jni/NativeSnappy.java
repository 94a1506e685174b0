package dev.inlay.codec.jni;

import dev.inlay.codec.Compressor;
import dev.inlay.codec.Decompressor;
import dev.inlay.codec.NativeBuffers;
import dev.inlay.metadata.CompressionCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** Snappy by snappy-java, which reports some bad input as an Error. */
public final class NativeSnappy extends NativeProvider {
    public NativeSnappy() {
        super(CompressionCodec.SNAPPY, "snappy-java");
    }

    @Override
    public Decompressor newDecompressor() {
        return new Calls();
    }

    @Override
    public Compressor newCompressor() {
        return new Calls();
    }

    private static final class Calls implements Compressor, Decompressor {
        Calls() {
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
        public int compress(
                int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
            try (NativeBuffers buffers = new NativeBuffers(in, inOffset, inLength, out, outOffset, outLength)) {
                return buffers.areCopies()
                        ? buffers.deliver(Snappy.compress(buffers.in, buffers.out))
                        : Snappy.compress(in, inOffset, inLength, out, outOffset);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength)
                throws IOException {
            try (NativeBuffers buffers = new NativeBuffers(in, inOffset, inLength, out, outOffset, outLength)) {
                // The library takes no output limit: it writes as much as the stream declares.
                long declared = Integer.toUnsignedLong(
                        buffers.areCopies()
                                ? Snappy.uncompressedLength(buffers.in)
                                : Snappy.uncompressedLength(in, inOffset, inLength));
                if (declared > outLength) {
                    throw new IOException("it declares " + declared + " bytes");
                }
                return buffers.areCopies()
                        ? buffers.deliver(Snappy.uncompress(buffers.in, buffers.out))
                        : Snappy.uncompress(in, inOffset, inLength, out, outOffset);
            } catch (SnappyError e) {
                throw new IOException(e.getMessage(), e);
            }
        }

        @Override
        public void close() {}
    }
}
