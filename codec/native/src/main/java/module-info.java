/** The native codecs, which {@code dev.inlay.codec} finds as services. */
module dev.inlay.codec.jni {
    requires transitive dev.inlay.codec;
    // The JVM would not resolve this explicit module if it were optional. The other two are automatic modules.
    requires com.github.luben.zstd_jni;
    requires static org.lz4.java;
    requires static org.xerial.snappy;

    exports dev.inlay.codec.jni to
            dev.inlay.format;

    provides dev.inlay.codec.CodecProvider with
            dev.inlay.codec.jni.NativeZstd,
            dev.inlay.codec.jni.NativeSnappy,
            dev.inlay.codec.jni.NativeLz4;
}
