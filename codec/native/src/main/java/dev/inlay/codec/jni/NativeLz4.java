package dev.inlay.codec.jni;

import dev.inlay.codec.Compressor;
import dev.inlay.codec.Decompressor;
import dev.inlay.codec.NativeBuffers;
import dev.inlay.metadata.CompressionCodec;
import net.jpountz.lz4.LZ4Factory;

/** Bare LZ4 blocks by lz4-java. Only its safe decompressor keeps to both buffers on damaged input. */
public final class NativeLz4 extends NativeProvider {
    public NativeLz4() {
        super(CompressionCodec.LZ4_RAW, "lz4-java");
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
        /** LZ4_MAX_INPUT_SIZE, from which the library throws. */
        private static final int TOO_LONG = 0x7E00_0000;

        private final LZ4Factory lz4 = LZ4Factory.nativeInstance();

        @Override
        public int maxCompressedLength(int length) {
            return length >= TOO_LONG ? -1 : lz4.fastCompressor().maxCompressedLength(length);
        }

        @Override
        public int compress(
                int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
            try (NativeBuffers buffers = new NativeBuffers(in, inOffset, inLength, out, outOffset, outLength)) {
                return buffers.deliver(
                        lz4.fastCompressor().compress(buffers.in, 0, inLength, buffers.out, 0, outLength));
            }
        }

        @Override
        public int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
            try (NativeBuffers buffers = new NativeBuffers(in, inOffset, inLength, out, outOffset, outLength)) {
                return buffers.deliver(
                        lz4.safeDecompressor().decompress(buffers.in, 0, inLength, buffers.out, 0, outLength));
            }
        }

        @Override
        public void close() {}
    }
}
