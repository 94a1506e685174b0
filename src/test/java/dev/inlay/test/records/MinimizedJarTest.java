package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vafer.jdependency.Clazz;
import org.vafer.jdependency.Clazzpath;
import org.vafer.jdependency.ClazzpathUnit;

/** A program that keeps only the classes that its code refers to, as maven-shade's {@code minimizeJar} leaves it. */
class MinimizedJarTest {
    private static final String LIBRARY = ".*/(core|encoding|codec|codec/native|format|reader|writer|dataset)/target/.*"
            + "|.*/(inlay-(core|encoding|codec|codec-native|format|reader|writer|dataset)|aircompressor|zstd-jni|snappy-java|lz4-java|dec)-\\d[^/]*\\.jar";

    private static final String MAIN = """
            import dev.inlay.codec.Codecs;
            import dev.inlay.codec.Compression;
            import dev.inlay.dataset.Dataset;
            import dev.inlay.dataset.DatasetWriter;
            import dev.inlay.writer.WriteOptions;
            import java.nio.file.Path;
            import java.util.List;
            import java.util.stream.LongStream;

            public class Main {
                record Order(long id, List<String> tags) {}

                public static void main(String[] arguments) throws Exception {
                    for (Compression codec : List.of(Compression.ZSTD, Compression.SNAPPY, Compression.LZ4_RAW, Compression.GZIP)) {
                        Path lake = Path.of(codec.codec().name());
                        DatasetWriter.to(lake, WriteOptions.defaults().withCompression(codec)).writeAll(
                                Order.class, LongStream.range(0, 5000).mapToObj(id -> new Order(id, List.of("tag" + id))));
                        try (Dataset orders = Dataset.open(lake)) {
                            System.out.println(orders.scan().where("id > 4998").records(Order.class).toList());
                        }
                        System.out.println(Codecs.active(codec.codec()).name());
                    }
                }
            }
            """;

    @Test
    void readsAndWritesRecordsWithEveryCodec(@TempDir Path folder) throws Exception {
        String classPath = System.getProperty("java.class.path");
        Path classes = folder.resolve("classes");
        Path source = Files.writeString(folder.resolve("Main.java"), MAIN);
        Jdk.javac(List.of("-cp", classPath, "-d", classes.toString()), List.of(source));
        List<Path> library = Stream.of(classPath.split(File.pathSeparator, -1))
                .filter(entry -> entry.replace('\\', '/').matches(LIBRARY))
                .map(Path::of)
                .toList();

        Clazzpath graph = new Clazzpath();
        ClazzpathUnit program = graph.addClazzpathUnit(classes);
        for (Path entry : library) {
            graph.addClazzpathUnit(entry);
        }
        Set<String> used = program.getTransitiveDependencies().stream()
                .map(Clazz::getName)
                .map(name -> name.replace('.', '/') + ".class")
                .collect(Collectors.toSet());
        for (Path entry : library) {
            try (FileSystem jar = Files.isDirectory(entry) ? null : FileSystems.newFileSystem(entry)) {
                copy(jar == null ? entry : jar.getPath("/"), used, classes);
            }
        }

        assertThat(classes.resolve("dev/inlay/dataset/Compaction.class")).doesNotExist();
        // lz4-java finds its own classes by reflection, so it does not survive.
        assertThat(Jdk.java(folder.resolve("run"), List.of("-cp", classes.toString(), "Main"))
                        .lines())
                .hasSize(8)
                .containsOnly(
                        "[Order[id=4999, tags=[tag4999]]]",
                        "zstd-jni",
                        "snappy-java",
                        "aircompressor",
                        "java.util.zip");
    }

    private static void copy(Path root, Set<String> usedClasses, Path target) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String name = root.relativize(file).toString().replace('\\', '/');
                if (!name.endsWith(".class") || usedClasses.contains(name)) {
                    Files.createDirectories(target.resolve(name).getParent());
                    Files.copy(file, target.resolve(name), StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
    }
}
