package dev.inlay.codec;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;

/**
 * ZSTD by zstd-jni. A page is decoded in one call, with the output as its window, so the window that a frame declares
 * costs nothing. Frames get no checksum, because pages have their own.
 */
final class NativeZstd {
    private NativeZstd() {}

    static final class Writing implements Compressor {
        private final ZstdCompressCtx context = new ZstdCompressCtx().setChecksum(false);

        @Override
        public int maxCompressedLength(int length) {
            return (int) Zstd.compressBound(length);
        }

        @Override
        public int compress(
                int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
            context.setLevel(level);
            try (NativeBuffers buffers = new NativeBuffers(in, inOffset, inLength, out, outOffset, outLength)) {
                return buffers.areCopies()
                        ? buffers.deliver(context.compress(buffers.out, buffers.in))
                        : context.compressByteArray(out, outOffset, outLength, in, inOffset, inLength);
            }
        }

        @Override
        public void close() {
            context.close();
        }
    }

    static final class Reading implements Decompressor {
        private final ZstdDecompressCtx context = new ZstdDecompressCtx();

        @Override
        public int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
            try (NativeBuffers buffers = new NativeBuffers(in, inOffset, inLength, out, outOffset, outLength)) {
                return buffers.areCopies()
                        ? buffers.deliver(context.decompress(buffers.out, buffers.in))
                        : context.decompressByteArray(out, outOffset, outLength, in, inOffset, inLength);
            }
        }

        @Override
        public void close() {
            context.close();
        }
    }
}
