package dev.inlay.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The corpora in {@code ../shared}. A test that asks for one is skipped where that folder is absent. */
final class SharedFolder {
    private SharedFolder() {}

    static Path resolve(String name) {
        Path path = Path.of(System.getProperty("inlay.root"))
                .resolveSibling("shared")
                .resolve(name);
        assumeTrue(Files.exists(path), path + " is absent");
        return path;
    }

    /** Makes a copy of a file or a folder that may be changed, whatever the permissions of the original. */
    static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.toList()) {
                Path target = to.resolve(from.relativize(path));
                if (Files.isDirectory(path)) {
                    Files.createDirectories(target);
                } else {
                    Files.write(target, Files.readAllBytes(path));
                }
            }
        }
    }

    /** The rows of a tab-separated file, without its header. */
    static Stream<String[]> table(Path file) throws IOException {
        return Files.readAllLines(file).stream().skip(1).map(line -> line.split("\t", -1));
    }
}
