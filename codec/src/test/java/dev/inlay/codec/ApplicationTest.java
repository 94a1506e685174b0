package dev.inlay.codec;

import static dev.inlay.codec.Pages.PURE_JAVA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles a modular application with all warnings as errors, and runs it in a JVM of its own. */
class ApplicationTest {
    private static final String NATIVE = "zstd-jni snappy-java lz4-java plugged-in";
    private static final String JAVA = "aircompressor aircompressor aircompressor plugged-in";

    private static final String MODULE = """
            module app {
                requires dev.inlay.codec;
                provides dev.inlay.codec.CodecProvider with app.Main;
            }
            """;

    private static final String MAIN = """
            package app;

            import dev.inlay.codec.*;
            import dev.inlay.metadata.CompressionCodec;

            public final class Main implements CodecProvider {
                public CompressionCodec codec() { return CompressionCodec.GZIP; }
                public String implementation() { return "plugged-in"; }
                public Decompressor newDecompressor() { return (in, from, length, out, to, room) -> room; }
                public Compressor newCompressor() { throw new UnsupportedOperationException(); }

                public static void main(String[] args) {
                    for (String name : new String[] {"zstd", "snappy", "lz4_raw"}) {
                        Compression compression = Compression.parse(name);
                        byte[] stored = new byte[500];
                        int length = Codecs.compress(compression, new byte[99], 0, 99, stored, 0);
                        Codecs.decompress(compression.codec(), stored, 0, length, new byte[99], 0, 99);
                        System.out.print(Codecs.active(compression.codec()).name() + " ");
                    }
                    System.out.print(Codecs.active(CompressionCodec.GZIP).name());
                }
            }
            """;

    @TempDir
    static Path folder;

    private static String required;
    private static String all;

    @BeforeAll
    static void compile() throws Exception {
        required = locations(
                        "dev.inlay.codec.Codecs",
                        "dev.inlay.ParquetException",
                        "org.jspecify.annotations.Nullable",
                        "io.airlift.compress.Compressor",
                        "org.brotli.dec.BrotliInputStream")
                + File.pathSeparator
                + Files.createDirectory(folder.resolve("app"));
        all = PURE_JAVA ? required : required + File.pathSeparator + nativeJars();
        StringWriter messages = new StringWriter();
        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                        new PrintWriter(messages),
                        new PrintWriter(messages),
                        "-Xlint:all",
                        "-Werror",
                        "-p",
                        all,
                        "-d",
                        folder.resolve("app").toString(),
                        Files.writeString(folder.resolve("module-info.java"), MODULE)
                                .toString(),
                        Files.writeString(folder.resolve("Main.java"), MAIN).toString());
        assertThat(status).as(messages.toString()).isZero();
    }

    @Test
    void theModulePathNeedsNoFlagsAndAPluginWins() throws Exception {
        assertThat(run("-p", all)).isEqualTo(PURE_JAVA ? JAVA : NATIVE);
    }

    @Test
    void nativeJarsMayBeOnTheClassPathInstead() throws Exception {
        assumeFalse(PURE_JAVA);
        assertThat(run("-p", required, "-cp", nativeJars())).isEqualTo(NATIVE);
    }

    @Test
    void javaCodecsTakeOverWhenNativeLibrariesCannotBeUnpacked() throws Exception {
        assumeFalse(PURE_JAVA);
        Path notAFolder = folder.resolve("Main.java").resolve("tmp");
        assertThat(run("-p", all, "-Djava.io.tmpdir=" + notAFolder, "-Djava.library.path=" + folder))
                .isEqualTo(JAVA);
    }

    private static String run(String... options) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(options));
        command.addAll(List.of("-m", "app/app.Main"));
        Path errors = folder.resolve("errors");
        Process process =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        int status = process.waitFor();
        assertThat(status).as(output + Files.readString(errors)).isZero();
        return output;
    }

    private static String nativeJars() throws Exception {
        return locations("com.github.luben.zstd.Zstd", "org.xerial.snappy.Snappy", "net.jpountz.lz4.LZ4Factory");
    }

    private static String locations(String... classes) throws Exception {
        List<String> paths = new ArrayList<>();
        for (String name : classes) {
            Class<?> type = Class.forName(name, false, ApplicationTest.class.getClassLoader());
            paths.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        return String.join(File.pathSeparator, paths);
    }
}
