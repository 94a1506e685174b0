package dev.inlay.benchmarks.tables;

import java.nio.file.Files;
import java.nio.file.Path;

/** The packages that {@code benchmarks/run} installs among the inputs if there is npm. Without them, their cases are left out. */
public final class NpmPackages {
    public static final Path FOLDER = Path.of(System.getProperty("inlay.bench.data", ""), "npm", "node_modules");

    private NpmPackages() {}

    public static boolean has(String name) {
        return Files.isDirectory(FOLDER.resolve(name));
    }
}
