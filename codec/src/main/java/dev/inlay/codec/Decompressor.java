package dev.inlay.codec;

import java.io.IOException;

/**
 * Decompresses pages for a {@link CodecProvider}. An instance is reused for many pages, by one thread at a time, and is
 * closed once it has thrown or is no longer needed.
 */
public interface Decompressor extends AutoCloseable {
    /**
     * Decompresses all of the input and returns the number of bytes written. The input is untrusted: whatever it holds,
     * this changes nothing outside the output range, and throws if the data is damaged or does not fit. {@link Codecs}
     * has checked both ranges, and reports a short result or any exception as a corrupt file.
     */
    int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) throws IOException;

    /** Frees native memory, if there is any. */
    @Override
    default void close() {}
}
