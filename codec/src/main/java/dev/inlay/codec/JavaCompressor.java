package dev.inlay.codec;

/** One of aircompressor's compressors, which have a single level each. */
record JavaCompressor(io.airlift.compress.Compressor library) implements Compressor {
    @Override
    public int maxCompressedLength(int length) {
        return library.maxCompressedLength(length);
    }

    @Override
    public int compress(int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength) {
        return library.compress(in, inOffset, inLength, out, outOffset, outLength);
    }
}
