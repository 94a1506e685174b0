/** Values and levels to bytes and back, on plain arrays. Exports no API. */
module dev.inlay.encoding {
    requires transitive dev.inlay.core;

    exports dev.inlay.encoding.decode to
            dev.inlay.reader;
    exports dev.inlay.encoding.simd to
            dev.inlay.reader,
            dev.inlay.writer;
    exports dev.inlay.encoding.encode to
            dev.inlay.writer;
}
