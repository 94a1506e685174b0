package dev.inlay.encoding.simd;

/** Whether the JVM was started with {@code --add-modules jdk.incubator.vector}. */
public final class Simd {
    public static final boolean ENABLED = enable();

    private Simd() {}

    /** A {@code requires} in the module descriptor would make users' builds warn, so the read edge is added here. */
    private static boolean enable() {
        Module vectors = ModuleLayer.boot().findModule("jdk.incubator.vector").orElse(null);
        if (vectors != null) {
            Simd.class.getModule().addReads(vectors);
        }
        return vectors != null;
    }
}
