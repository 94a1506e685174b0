package dev.inlay.codec.jni;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.inlay.codec.Codecs;
import java.io.File;
import java.lang.module.ModuleDescriptor.Version;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibrariesTest {
    /** Earlier versions have known faults on crafted input. */
    @ParameterizedTest
    @CsvSource({
        "io.airlift.compress.Compressor, io/airlift/aircompressor, 2.0.3",
        "net.jpountz.lz4.LZ4Factory, at/yawk/lz4/lz4-java, 1.11.2",
        "org.xerial.snappy.Snappy, org/xerial/snappy/snappy-java, 1.1.10.9",
        "com.github.luben.zstd.Zstd, com/github/luben/zstd-jni, 1.5.7-14"
    })
    void eachLibraryComesFromItsMaintainersAndIsRecentEnough(String name, String artifact, String least)
            throws Exception {
        assumeFalse(Pages.PURE_JAVA);
        Class<?> type = Class.forName(name, false, getClass().getClassLoader());
        Path version = Path.of(
                        type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .getParent();

        assertThat(version.getParent()).endsWithRaw(Path.of(artifact));
        assertThat(Version.parse(version.getFileName().toString())).isGreaterThanOrEqualTo(Version.parse(least));
    }

    @Test
    void aNativeLibraryIsNotTouchedUntilItsCodecIsUsed() throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, 0)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        Set<String> asked = ConcurrentHashMap.newKeySet();
        try (URLClassLoader loader =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
                    @Override
                    protected Class<?> findClass(String name) throws ClassNotFoundException {
                        if (name.matches("(com\\.github\\.luben|org\\.xerial|net\\.jpountz)\\..*")) {
                            asked.add(name.substring(0, name.indexOf('.', 4)));
                            throw new ClassNotFoundException(name);
                        }
                        return super.findClass(name);
                    }
                }) {
            assertThat(active(loader, "GZIP")).isEqualTo("java.util.zip");
            assertThat(asked).isEmpty();
            assertThat(active(loader, "SNAPPY")).startsWith("aircompressor");
            assertThat(asked).containsExactly("org.xerial");
        }
    }

    static String active(ClassLoader loader, String codec) throws ReflectiveOperationException {
        Class<?> codecs = loader.loadClass("dev.inlay.metadata.CompressionCodec");
        return loader.loadClass(Codecs.class.getName())
                .getMethod("active", codecs)
                .invoke(null, codecs.getField(codec).get(null))
                .toString();
    }
}
