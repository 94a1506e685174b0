package dev.inlay.writer;

/** The layout of data pages. It has no bearing on their encodings. */
public enum PageVersion {
    /** Levels and values are compressed together. The default. */
    V1,
    /** Levels are stored uncompressed, ahead of the values. */
    V2
}
