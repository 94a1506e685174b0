package dev.inlay.writer;

/** The encodings among which a writer chooses for each column chunk, by measuring a sample. */
public enum EncodingPolicy {
    /** Dictionary and PLAIN, which every engine reads. The default. */
    COMPATIBLE,
    /** Also the DELTA encodings, BYTE_STREAM_SPLIT and RLE booleans: smaller files, which some engines cannot read. */
    MODERN
}
