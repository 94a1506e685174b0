package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
 * and nothing of other blocks. After a line {@code <!-- compile only -->} it is not run, nor ever if it uses an S3
 * client. Errors carry the page's name and line numbers. The first program is taken as it stands.
 */
class ExamplesTest {
    private static final Path ROOT = Path.of(System.getProperty("inlay.root"));
    private static final Path FIRST_PAGE = ROOT.resolve("docs/getting-started.md");
    private static final Pattern BLOCK = Pattern.compile(
            "(<!-- compile only -->\\s*)?^ *```java\\R((?:(?: *import .*)?\\R)*)((?s:.*?))^ *```", Pattern.MULTILINE);
    private static final Pattern LINK = Pattern.compile("]\\(([^:#)]*)(?:#([^)]*))?\\)");
    private static final String IMPORTS = Stream.of(
                            "dev.inlay",
                            "dev.inlay.codec",
                            "dev.inlay.concurrent",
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
                if (page.equals(FIRST_PAGE) && block.group().contains("void main(")) {
                    continue;
                }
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

    @Test
    void theFirstProgramPrintsWhatThePageSays(@TempDir Path folder) throws Exception {
        String page = Files.readString(FIRST_PAGE);
        Path source = Files.writeString(folder.resolve("Shop.java"), fenced(page, "java"));
        String classPath = System.getProperty("java.class.path");
        Jdk.javac(List.of("-cp", classPath, "-d", folder.toString()), List.of(source));

        assertThat(Jdk.java(folder.resolve("work"), List.of("-cp", classPath + File.pathSeparator + folder, "Shop")))
                .isEqualToNormalizingNewlines(fenced(page, "text"));
    }

    private static String fenced(String page, String language) {
        int start = page.indexOf('\n', page.indexOf("```" + language)) + 1;
        return page.substring(start, page.indexOf("```", start));
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> links = new ArrayList<>();
        for (Path page : pages()) {
            for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("%s in %s", link.group(), page).exists();
                if (link.group(2) != null) {
                    assertThat(anchors(target))
                            .as("%s in %s", link.group(), page)
                            .contains(link.group(2));
                }
                links.add(page.getFileName() + " " + target.getFileName());
            }
        }
        for (Path page : pages()) {
            if (page.getParent().endsWith("docs")) {
                assertThat(links).contains("README.md " + page.getFileName());
            }
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> manual = Files.list(ROOT.resolve("docs"));
                Stream<Path> format = Files.list(ROOT.resolve("format-spec"))) {
            return Stream.concat(
                            Stream.of(ROOT.resolve("README.md")),
                            Stream.concat(manual, format).sorted())
                    .filter(page -> page.toString().endsWith(".md") && Files.exists(page))
                    .toList();
        }
    }
}
