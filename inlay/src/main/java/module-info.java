/** All of Inlay: the one module that applications require. */
module dev.inlay {
    requires transitive dev.inlay.core;
    requires transitive dev.inlay.codec;
    requires transitive dev.inlay.reader;
    requires transitive dev.inlay.writer;
    requires transitive dev.inlay.dataset;
}
