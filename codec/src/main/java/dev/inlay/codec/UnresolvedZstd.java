package dev.inlay.codec;

import dev.inlay.codec.internal.NativeBuffers;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.lang.reflect.Constructor;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reaches zstd-jni when it is on the module path but no module requires it. Ours cannot, or the jar could not be
 * excluded, and the JVM does not resolve an explicit module for {@code requires static}. The other two native libraries
 * are automatic modules, which resolve along with aircompressor.
 *
 * <p>This loader holds that jar and a second copy of {@link NativeZstd}, which so may use only exported types.
 */
final class UnresolvedZstd extends URLClassLoader {
    private static final @Nullable ClassLoader LOADER = find();

    private UnresolvedZstd(URL jar) {
        super(new URL[] {jar}, UnresolvedZstd.class.getClassLoader());
        UnresolvedZstd.class.getModule().addExports(NativeBuffers.class.getPackageName(), getUnnamedModule());
    }

    static boolean isPresent() {
        return LOADER != null;
    }

    /** A new instance of this loader's copy of {@code type}. */
    static <T> T create(Class<T> role, Class<? extends T> type) {
        try {
            Constructor<?> constructor =
                    Class.forName(type.getName(), true, LOADER).getDeclaredConstructor();
            constructor.setAccessible(true);
            return role.cast(constructor.newInstance());
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new LinkageError("cannot create " + type.getName(), e);
        }
    }

    private static @Nullable ClassLoader find() {
        String modulePath = System.getProperty("jdk.module.path");
        if (modulePath == null
                || UnresolvedZstd.class.getClassLoader().getResource("com/github/luben/zstd/Zstd.class") != null) {
            return null;
        }
        Path[] entries = Arrays.stream(modulePath.split(File.pathSeparator))
                .map(Path::of)
                .toArray(Path[]::new);
        Optional<URI> jar =
                ModuleFinder.of(entries).find("com.github.luben.zstd_jni").flatMap(ModuleReference::location);
        try {
            return jar.isPresent() ? new UnresolvedZstd(jar.get().toURL()) : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(NativeZstd.class.getName())) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try (InputStream in = NativeZstd.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
            byte[] code = in.readAllBytes();
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
