/** The structure of a Parquet file, both ways: footer, pages, indexes and bloom filters. */
module dev.inlay.format {
    requires transitive dev.inlay.core;
    requires dev.inlay.codec;
}
