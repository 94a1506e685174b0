package dev.inlay.codec;

import dev.inlay.CorruptFileException;
import dev.inlay.LimitExceededException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.metadata.CompressionCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.LinkedBlockingDeque;

/**
 * Makes a provider thread-safe. Contexts are slow to create and may hold native memory, so each call borrows one; a
 * context that threw, or that finds the pool full, is closed at once.
 */
final class PooledCodec {
    static final int MAX_IDLE = Runtime.getRuntime().availableProcessors() + 1;

    /** A compressor's tables grow with its largest page, to hundreds of MB at high ZSTD levels, and never shrink. */
    static final int MAX_PAGE_TO_KEEP_COMPRESSOR = 4 << 20;

    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    private final CodecProvider provider;
    private final ActiveCodec active;
    // Idle contexts are last in, first out, so that the next page gets the one that is still in cache.
    private final Deque<Compressor> compressors = new LinkedBlockingDeque<>(MAX_IDLE);
    private final Deque<Decompressor> decompressors = new LinkedBlockingDeque<>(MAX_IDLE);

    private PooledCodec(CodecProvider provider, Decompressor first, List<String> passedOver) {
        this.provider = provider;
        this.active = new ActiveCodec(provider.implementation(), passedOver);
        decompressors.offerLast(first);
    }

    static PooledCodec firstThatLoads(CompressionCodec codec, List<? extends CodecProvider> providers) {
        List<String> passedOver = new ArrayList<>();
        for (CodecProvider provider : providers) {
            try {
                return new PooledCodec(provider, provider.newDecompressor(), passedOver);
            } catch (VirtualMachineError e) {
                throw e;
            } catch (RuntimeException | Error e) {
                // Libraries report a failed load as LinkageError, AssertionError or an Error of their own.
                passedOver.add(
                        provider.implementation() + " did not load: " + (e.getCause() == null ? e : e.getCause()));
            }
        }
        throw new UnsupportedFeatureException("no implementation of " + codec + " compression"
                + (passedOver.isEmpty() ? "" : " " + passedOver)
                + "; add a dev.inlay.codec.CodecProvider for it, or use another codec for the file");
    }

    ActiveCodec active() {
        return active;
    }

    int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
        Decompressor idle = decompressors.pollLast();
        Decompressor decompressor = idle != null ? idle : provider.newDecompressor();
        boolean kept = false;
        try {
            int written = decompressor.decompress(in, inOffset, inLength, out, outOffset, outLength);
            kept = decompressors.offerLast(decompressor);
            return written;
        } catch (IOException | RuntimeException e) {
            throw new CorruptFileException(
                    provider.codec() + " data is damaged, or longer than the " + outLength
                            + " bytes that the page header says: " + (e.getMessage() == null ? e : e.getMessage()),
                    e);
        } finally {
            if (!kept) {
                decompressor.close();
            }
        }
    }

    int maxCompressedLength(int length) {
        Compressor compressor = borrowCompressor();
        boolean kept = false;
        try {
            int max = compressor.maxCompressedLength(length);
            kept = compressors.offerLast(compressor);
            if (max < length || max > MAX_ARRAY_LENGTH) {
                throw new LimitExceededException("a page of " + length + " bytes is too large for " + provider.codec()
                        + "; write smaller values, or use no compression");
            }
            return max;
        } finally {
            if (!kept) {
                compressor.close();
            }
        }
    }

    int compress(int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
        Compressor compressor = borrowCompressor();
        boolean kept = false;
        try {
            int written = compressor.compress(level, in, inOffset, inLength, out, outOffset, outLength);
            kept = inLength <= MAX_PAGE_TO_KEEP_COMPRESSOR && compressors.offerLast(compressor);
            return written;
        } finally {
            if (!kept) {
                compressor.close();
            }
        }
    }

    private Compressor borrowCompressor() {
        Compressor idle = compressors.pollLast();
        return idle != null ? idle : provider.newCompressor();
    }
}
