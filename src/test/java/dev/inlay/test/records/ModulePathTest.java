package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A named module that uses Inlay's modules, in a JVM of its own. */
class ModulePathTest {
    private static final String LIBRARY_JARS =
            "(inlay(-(core|encoding|codec|codec-native|format|reader|writer|dataset))?|jspecify|aircompressor|zstd-jni|snappy-java|lz4-java|dec"
                    + "|arrow-format|flatbuffers-java)-\\d.*\\.jar|jackson-core-3.*\\.jar";

    private static final String MAIN = """
            package shop.orders;

            import dev.inlay.SchemaException;
            import dev.inlay.codec.Codecs;
            import dev.inlay.metadata.CompressionCodec;
            import dev.inlay.reader.ParquetReader;
            import dev.inlay.record.RecordType;
            import dev.inlay.writer.ParquetWriter;
            import java.lang.invoke.MethodHandles;
            import java.nio.file.Path;
            import java.util.List;

            public class Main {
                private enum Size { SMALL }
                private record Item(Size size) {}
                record Order(long id, List<Item> items) {}
                public record Id(long id) {}

                public static void main(String[] arguments) throws Exception {
                    Path path = Path.of("orders.parquet");
                    RecordType<Order> type = RecordType.of(Order.class, MethodHandles.lookup());
                    ParquetWriter.to(path).writeAll(type, List.of(new Order(1, List.of(new Item(Size.SMALL)))));
                    if (!Codecs.active(CompressionCodec.ZSTD).name().equals("zstd-jni")) {
                        throw new AssertionError(Codecs.active(CompressionCodec.ZSTD));
                    }
                    System.out.println(ParquetReader.readAll(path, type));
                    System.out.println(ParquetReader.readAll(path, Id.class));
                    try {
                        System.out.println(ParquetReader.readAll(path, Order.class));
                    } catch (SchemaException e) {
                        System.out.println(e.getMessage());
                    }
                }
            }
            """;
    private static final String ORDERS = "[Order[id=1, items=[Item[size=SMALL]]]]";
    private static final String OPENS = "opens shop.orders to dev.inlay.core;";

    @TempDir
    Path folder;

    @Test
    void aClosedPackageNeedsALookupAndTheErrorSaysHowToOpenIt() throws Exception {
        List<String> lines = run("exports shop.orders;");

        assertThat(lines).startsWith(ORDERS, "[Id[id=1]]").hasSize(3);
        assertThat(lines.get(2)).contains("`" + OPENS + "`", "MethodHandles.lookup()");
    }

    @Test
    void theLineFromTheErrorIsEnough() throws Exception {
        assertThat(run(OPENS)).containsExactly(ORDERS, "[Id[id=1]]", ORDERS);
    }

    private List<String> run(String directive) throws IOException, InterruptedException {
        Path descriptor = folder.resolve("module-info.java");
        Path main = folder.resolve("Main.java");
        Path classes = folder.resolve("classes");
        Files.writeString(descriptor, "module shop { requires dev.inlay; " + directive + " }");
        Files.writeString(main, MAIN);
        String library = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty() && isLibraryModule(Path.of(entry)))
                .collect(Collectors.joining(File.pathSeparator));

        Jdk.javac(List.of("-p", library, "-d", classes.toString()), List.of(descriptor, main));
        String modules = library + File.pathSeparator + classes;
        return Jdk.java(folder.resolve("work"), List.of("-p", modules, "-m", "shop/shop.orders.Main"))
                .lines()
                .toList();
    }

    private static boolean isLibraryModule(Path entry) {
        return entry.getFileName().toString().matches(LIBRARY_JARS) || Files.exists(entry.resolve("module-info.class"));
    }
}
