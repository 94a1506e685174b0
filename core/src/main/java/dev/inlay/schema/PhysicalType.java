package dev.inlay.schema;

/** How Parquet stores a value. */
public enum PhysicalType {
    BOOLEAN,
    INT32,
    INT64,
    /** Legacy timestamps, which Inlay reads but does not write. */
    INT96,
    FLOAT,
    DOUBLE,
    BYTE_ARRAY,
    FIXED_LEN_BYTE_ARRAY
}
