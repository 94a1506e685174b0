package dev.inlay.codec;

import dev.inlay.metadata.CompressionCodec;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdCompressor;

/** The implementations that come with Inlay, each codec's best first. Naming one loads none of its library. */
enum BuiltIn implements CodecProvider {
    UNCOMPRESSED(CompressionCodec.UNCOMPRESSED, "none"),
    NATIVE_ZSTD(CompressionCodec.ZSTD, "zstd-jni"),
    JAVA_ZSTD(CompressionCodec.ZSTD, "aircompressor"),
    NATIVE_SNAPPY(CompressionCodec.SNAPPY, "snappy-java"),
    JAVA_SNAPPY(CompressionCodec.SNAPPY, "aircompressor"),
    NATIVE_LZ4_RAW(CompressionCodec.LZ4_RAW, "lz4-java"),
    JAVA_LZ4_RAW(CompressionCodec.LZ4_RAW, "aircompressor"),
    NATIVE_LZ4(CompressionCodec.LZ4, "lz4-java"),
    JAVA_LZ4(CompressionCodec.LZ4, "aircompressor"),
    GZIP(CompressionCodec.GZIP, "java.util.zip"),
    BROTLI(CompressionCodec.BROTLI, "org.brotli");

    static {
        // A build tool may put this module on the module path and its optional libraries on the class path.
        BuiltIn.class.getModule().addReads(BuiltIn.class.getClassLoader().getUnnamedModule());
    }

    private final CompressionCodec codec;
    private final String library;

    BuiltIn(CompressionCodec codec, String library) {
        this.codec = codec;
        this.library = library;
    }

    @Override
    public CompressionCodec codec() {
        return codec;
    }

    @Override
    public String implementation() {
        return library;
    }

    @Override
    public Decompressor newDecompressor() {
        return switch (this) {
            case UNCOMPRESSED -> new Uncompressed();
            case NATIVE_ZSTD ->
                UnresolvedZstd.isPresent()
                        ? UnresolvedZstd.create(Decompressor.class, NativeZstd.Reading.class)
                        : new NativeZstd.Reading();
            case JAVA_ZSTD -> new JavaZstdDecompressor();
            case NATIVE_SNAPPY -> new NativeSnappy();
            case JAVA_SNAPPY -> new SnappyDecompressor()::decompress;
            case NATIVE_LZ4_RAW -> new NativeLz4();
            case JAVA_LZ4_RAW -> new Lz4Decompressor()::decompress;
            case NATIVE_LZ4 -> new LegacyLz4Decompressor(NATIVE_LZ4_RAW.newDecompressor());
            case JAVA_LZ4 -> new LegacyLz4Decompressor(JAVA_LZ4_RAW.newDecompressor());
            case GZIP -> new GzipDecompressor();
            case BROTLI -> new BrotliDecompressor();
        };
    }

    @Override
    public Compressor newCompressor() {
        return switch (this) {
            case UNCOMPRESSED -> new Uncompressed();
            case NATIVE_ZSTD ->
                UnresolvedZstd.isPresent()
                        ? UnresolvedZstd.create(Compressor.class, NativeZstd.Writing.class)
                        : new NativeZstd.Writing();
            case JAVA_ZSTD -> new JavaCompressor(new ZstdCompressor());
            case NATIVE_SNAPPY -> new NativeSnappy();
            case JAVA_SNAPPY -> new JavaCompressor(new SnappyCompressor());
            case NATIVE_LZ4_RAW -> new NativeLz4();
            case JAVA_LZ4_RAW -> new JavaCompressor(new Lz4Compressor());
            case GZIP -> new GzipCompressor();
            case NATIVE_LZ4, JAVA_LZ4, BROTLI -> throw new UnsupportedOperationException(codec + " is read only");
        };
    }
}
