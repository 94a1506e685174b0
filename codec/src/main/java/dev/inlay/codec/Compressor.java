package dev.inlay.codec;

/**
 * Compresses pages for a {@link CodecProvider}. An instance is reused for many pages, by one thread at a time, and is
 * closed once it has thrown or is no longer needed.
 */
public interface Compressor extends AutoCloseable {
    /** The most that {@code length} bytes can grow to. Anything below {@code length} means too much for an array. */
    int maxCompressedLength(int length);

    /**
     * Compresses one page and returns the number of bytes written. The result depends only on the page and the level.
     *
     * @param level the {@link Compression#level()}
     * @param outLength the room in {@code out}, at least {@link #maxCompressedLength}
     */
    int compress(int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength);

    /** Frees native memory, if there is any. */
    @Override
    default void close() {}
}
