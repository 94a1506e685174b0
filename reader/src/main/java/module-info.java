/** Plans a scan, prunes and decodes. */
module dev.inlay.reader {
    requires transitive dev.inlay.core;
    requires dev.inlay.codec;
    requires dev.inlay.encoding;
    requires transitive dev.inlay.format;

    exports dev.inlay.reader;
    exports dev.inlay.reader.source;
    exports dev.inlay.reader.verify;
}
