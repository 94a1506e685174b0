/** Page compression. */
module dev.inlay.codec {
    requires transitive dev.inlay.core;
    requires aircompressor;
    requires dec;
    // For aircompressor, which as an automatic module cannot ask for it.
    requires jdk.unsupported;
    requires static com.github.luben.zstd_jni;
    requires static org.lz4.java;
    requires static org.xerial.snappy;

    exports dev.inlay.codec;

    uses dev.inlay.codec.CodecProvider;
}
