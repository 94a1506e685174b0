package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs every {@code java} block of the README and the manual, with assertions on.
 *
 * <p>A block is statements, after any imports of its own. It sees the members of {@link Example} and the packages below,
 * and nothing of other blocks. After a line {@code <!-- compile only -->} it is not run, nor ever if it uses an S3 client. Errors carry the page's name and
 * line numbers.
 */
class ExamplesTest {
    private static final Path ROOT = Path.of(System.getProperty("inlay.root"));
    private static final Pattern BLOCK = Pattern.compile(
            "(<!-- compile only -->\\s*)?^ *```java\\R((?:(?: *import .*)?\\R)*)((?s:.*?))^ *```", Pattern.MULTILINE);
    private static final String IMPORTS = Stream.of(
                            "dev.inlay",
                            "dev.inlay.codec",
                            "dev.inlay.dataset",
                            "dev.inlay.filter",
                            "dev.inlay.io",
                            "dev.inlay.metadata",
                            "dev.inlay.reader",
                            "dev.inlay.record",
                            "dev.inlay.s3",
                            "dev.inlay.schema",
                            "dev.inlay.vector",
                            "dev.inlay.writer",
                            "java.io",
                            "java.lang.invoke",
                            "java.math",
                            "java.nio",
                            "java.nio.file",
                            "java.time",
                            "java.util",
                            "java.util.concurrent",
                            "java.util.stream")
                    .map(name -> "import " + name + ".*; ")
                    .collect(Collectors.joining())
            + "import dev.inlay.schema.TimeUnit; import static dev.inlay.filter.Filter.col; ";

    @Test
    void everyJavaBlockCompilesAndRuns(@TempDir Path folder) throws Exception {
        List<Path> sources = new ArrayList<>();
        List<String> runnable = new ArrayList<>();
        for (Path page : pages()) {
            String text = Files.readString(page);
            for (Matcher block = BLOCK.matcher(text); block.find(); ) {
                int linesBefore =
                        (int) text.substring(0, block.start(2)).lines().count();
                String name = page.getFileName().toString().replaceAll("\\W", "_") + "_" + linesBefore;
                String source = IMPORTS + "\n".repeat(linesBefore) + block.group(2)
                        + "public class " + name + " extends " + Example.class.getName()
                        + " { protected void run() throws Exception { " + block.group(3) + "} }";
                sources.add(Files.writeString(folder.resolve(name + ".java"), source));
                if (block.group(1) == null && !block.group().contains("S3Client")) {
                    runnable.add(name);
                }
            }
        }
        assertThat(runnable).anyMatch(name -> name.startsWith("records_md"));

        String classPath = System.getProperty("java.class.path");
        Jdk.javac(List.of("-cp", classPath, "-d", folder.toString()), sources);
        List<String> arguments = new ArrayList<>(
                List.of("-ea", "-cp", classPath + File.pathSeparator + folder, Example.class.getName()));
        // Arrow needs this.
        arguments.add(0, "--add-opens=java.base/java.nio=ALL-UNNAMED");
        arguments.addAll(runnable);
        Jdk.java(folder.resolve("work"), arguments);
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> manual = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), manual.sorted())
                    .filter(page -> page.toString().endsWith(".md") && Files.exists(page))
                    .toList();
        }
    }
}
