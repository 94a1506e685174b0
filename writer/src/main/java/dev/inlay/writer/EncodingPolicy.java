package dev.inlay.writer;

/**
 * What a writer chooses among for each column chunk, by measuring a sample. A {@linkplain WriteOptions#withCompression
 * compression that is set} holds under every policy.
 */
public enum EncodingPolicy {
    /**
     * Dictionary and PLAIN, which every engine reads. Chunks that ZSTD shrinks little stay uncompressed, as far as that
     * adds at most 3% to a row group. The default.
     */
    COMPATIBLE,
    /** Also the DELTA encodings, BYTE_STREAM_SPLIT and RLE booleans: smaller files, which some engines cannot read. */
    MODERN,
    /**
     * Files that are quick to read, and at most about 15% larger than the default. Each chunk gets the encoding and the
     * codec (none, LZ4_RAW or ZSTD) that together weigh best in decoding time and bytes. parquet-java, pyarrow and DuckDB
     * read them; some other engines do not.
     */
    FAST
}
