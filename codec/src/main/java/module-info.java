/** Page compression. */
module dev.inlay.codec {
    requires transitive dev.inlay.core;
    requires aircompressor;
    requires dec;
    // For aircompressor, which as an automatic module cannot ask for it.
    requires jdk.unsupported;

    exports dev.inlay.codec;

    uses dev.inlay.codec.CodecProvider;
}
