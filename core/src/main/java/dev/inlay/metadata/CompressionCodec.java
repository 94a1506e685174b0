package dev.inlay.metadata;

/** How the pages of a column chunk are compressed. The known codecs stand in the order of their numbers in a file. */
public enum CompressionCodec {
    UNCOMPRESSED,
    SNAPPY,
    GZIP,
    /** Named by the format, but not read by Inlay. */
    LZO,
    BROTLI,
    /** The deprecated LZ4, with or without Hadoop's framing. */
    LZ4,
    ZSTD,
    LZ4_RAW,
    /** Any codec newer than this version of Inlay. */
    UNKNOWN;

    private static final CompressionCodec[] ALL = values();

    /** The number that stands for this codec in a file. */
    @SuppressWarnings("EnumOrdinal")
    public int id() {
        return this == UNKNOWN ? -1 : ordinal();
    }

    /** The codec with this number, or {@link #UNKNOWN}. */
    public static CompressionCodec of(int id) {
        return id >= 0 && id < ALL.length ? ALL[id] : UNKNOWN;
    }
}
