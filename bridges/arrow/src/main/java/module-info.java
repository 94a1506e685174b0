/** Parquet to and from Apache Arrow's vectors. */
module dev.inlay.arrow {
    requires transitive dev.inlay.reader;
    requires transitive dev.inlay.writer;
    requires transitive org.apache.arrow.memory.core;
    requires transitive org.apache.arrow.vector;
    requires dev.inlay.dataset;

    exports dev.inlay.arrow;
}
