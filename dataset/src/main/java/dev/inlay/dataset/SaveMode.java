package dev.inlay.dataset;

/** What a {@link DatasetWriter} does about the data that its folder already holds. */
public enum SaveMode {
    /** Throws {@link java.nio.file.FileAlreadyExistsException} if there is any. The default. */
    ERROR_IF_EXISTS,
    /** Adds files. The partition columns must be the same, and the schemas must merge. */
    APPEND,
    /** Replaces all of it. Refuses a folder that holds anything but Parquet files, partitions and hidden names. */
    OVERWRITE,
    /** Replaces the partitions that get rows, and keeps the others as {@link #APPEND} does. Needs partition columns. */
    OVERWRITE_PARTITIONS,
    /** Writes nothing if there is any. */
    IGNORE
}
