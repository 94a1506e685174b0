package dev.inlay.metadata;

/** How the pages of a column chunk are compressed. */
public enum CompressionCodec {
    UNCOMPRESSED(0),
    SNAPPY(1),
    GZIP(2),
    /** Named by the format, but not read by Inlay. */
    LZO(3),
    BROTLI(4),
    /** The deprecated LZ4, with or without Hadoop's framing. */
    LZ4(5),
    ZSTD(6),
    LZ4_RAW(7),
    /** Any codec newer than this version of Inlay. */
    UNKNOWN(-1);

    private static final CompressionCodec[] ALL = values();

    private final int id;

    CompressionCodec(int id) {
        this.id = id;
    }

    /** The number that stands for this codec in a file. */
    public int id() {
        return id;
    }

    /** The codec with this number, or {@link #UNKNOWN}. */
    public static CompressionCodec of(int id) {
        for (CompressionCodec codec : ALL) {
            if (codec.id == id) {
                return codec;
            }
        }
        return UNKNOWN;
    }
}
