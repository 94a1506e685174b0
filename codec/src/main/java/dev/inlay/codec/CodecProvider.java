package dev.inlay.codec;

import dev.inlay.metadata.CompressionCodec;

/**
 * An implementation of one codec. One that {@link java.util.ServiceLoader} finds from Inlay's own class loader wins
 * over those that come with Inlay. Its methods are called from any thread.
 */
public interface CodecProvider {
    /** The codec that this implements. */
    CompressionCodec codec();

    /** A short name, for {@link Codecs#active}. */
    String implementation();

    /** Of the providers that are found for a codec, higher priorities are tried first. Inlay's native ones have -1. */
    default int priority() {
        return 0;
    }

    /** A new decompressor. If the first call throws, as when a native library does not load, the next provider is used. */
    Decompressor newDecompressor();

    /** A new compressor. This is never called for the codecs that Inlay only reads. */
    Compressor newCompressor();
}
