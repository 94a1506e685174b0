package dev.inlay.test;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The test data that may lie beside the repository, in {@code ../shared}. */
public final class Shared {
    private Shared() {}

    /** The root of the repository. */
    public static Path repository() {
        return Path.of(System.getProperty("inlay.root"));
    }

    /** A file or folder of the shared data. Skips the test if it is not there. */
    public static Path path(String name) {
        Path path = repository().resolveSibling("shared").resolve(name);
        assumeTrue(Files.exists(path), "../shared/" + name + " is not here");
        return path;
    }
}
