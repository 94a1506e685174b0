/** Folders of files: partitions, save modes, schema merge, sorting and compaction. */
module dev.inlay.dataset {
    requires transitive dev.inlay.reader;
    requires transitive dev.inlay.writer;
    requires dev.inlay.encoding;

    exports dev.inlay.dataset;
}
