package dev.inlay.codec.jni;

import dev.inlay.codec.CodecProvider;
import dev.inlay.metadata.CompressionCodec;

/** What the three providers have in common. */
abstract class NativeProvider implements CodecProvider {
    static {
        // A build tool may put this module on the module path and its optional libraries on the class path.
        Module module = NativeProvider.class.getModule();
        module.addReads(module.getClassLoader().getUnnamedModule());
    }

    private final CompressionCodec codec;
    private final String library;

    NativeProvider(CompressionCodec codec, String library) {
        this.codec = codec;
        this.library = library;
    }

    @Override
    public CompressionCodec codec() {
        return codec;
    }

    @Override
    public String implementation() {
        return library;
    }

    @Override
    public int priority() {
        return -1;
    }
}
