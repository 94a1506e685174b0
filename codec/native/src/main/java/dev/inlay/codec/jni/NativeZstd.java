package dev.inlay.codec.jni;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import dev.inlay.codec.Compressor;
import dev.inlay.codec.Decompressor;
import dev.inlay.codec.NativeBuffers;
import dev.inlay.metadata.CompressionCodec;

/**
 * ZSTD by zstd-jni. A page is decoded in one call, with the output as its window, so the window that a frame declares
 * costs nothing. Frames get no checksum, because pages have their own.
 */
public final class NativeZstd extends NativeProvider {
    public NativeZstd() {
        super(CompressionCodec.ZSTD, "zstd-jni");
    }

    @Override
    public Decompressor newDecompressor() {
        return new Reading();
    }

    @Override
    public Compressor newCompressor() {
        return new Writing();
    }

    private static final class Writing implements Compressor {
        private final ZstdCompressCtx context = new ZstdCompressCtx().setChecksum(false);
        private final boolean setsMinMatch = canSetMinMatch();

        /** A host such as Spark 3.5 brings its own zstd-jni, which is too old for that. */
        private boolean canSetMinMatch() {
            try {
                context.setMinMatch(0);
                return true;
            } catch (NoSuchMethodError e) {
                return false;
            }
        }

        @Override
        public int maxCompressedLength(int length) {
            return (int) Zstd.compressBound(length);
        }

        @Override
        public int compress(
                int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
            context.setLevel(level);
            if (setsMinMatch) {
                context.setMinMatch(minMatch(level, inLength));
            }
            try (NativeBuffers buffers = new NativeBuffers(in, inOffset, inLength, out, outOffset, outLength)) {
                return buffers.areCopies()
                        ? buffers.deliver(context.compress(buffers.out, buffers.in))
                        : context.compressByteArray(out, outOffset, outLength, in, inOffset, inLength);
            }
        }

        /**
         * Level 3 looks for matches of five bytes in all but the smallest inputs, except for those of 128 to 256 KiB, such
         * as a page of 20,000 doubles. There it takes four, which in drifting numbers saves 2% in eight times the time.
         * 0 leaves it to the level.
         */
        private static int minMatch(int level, int length) {
            return level == 3 && length > 128 << 10 ? 5 : 0;
        }

        @Override
        public void close() {
            context.close();
        }
    }

    private static final class Reading implements Decompressor {
        private final ZstdDecompressCtx context = new ZstdDecompressCtx();
        private int pages;
        private int framesLeft;

        @Override
        public int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
            // Some Arm cores run ZSTD at half speed in one narrow range of stack addresses, where compiled code would
            // stay for good. So large pages are decompressed at 64 depths of the stack in turn.
            if (outLength >= 8 << 10 && framesLeft-- > 0) {
                return decompress(in, inOffset, inLength, out, outOffset, outLength);
            }
            framesLeft = ++pages & 63;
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
