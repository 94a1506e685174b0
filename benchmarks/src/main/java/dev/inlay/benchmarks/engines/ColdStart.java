package dev.inlay.benchmarks.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * A whole process that prints one number. Its class path is those parts of this JVM's from which it loads a class, and
 * all of them are jars. It gets no flag for the JVM but those it cannot start without.
 */
public final class ColdStart implements Operation {
    private final Path folder;
    private final List<String> command;

    /** @param folder where to keep jars, until closed */
    public ColdStart(String program, Path file, Path folder, String... flags) throws IOException, InterruptedException {
        this.folder = Files.createDirectories(folder);
        String all = System.getProperty("java.class.path");
        String loaded = output(java(flags, "-Xlog:class+load", "-cp", all, program, file.toString()));
        List<String> needed = new ArrayList<>();
        for (String entry : all.split(File.pathSeparator, -1)) {
            if (loaded.contains(Path.of(entry).toUri().getRawPath())) {
                needed.add(
                        Files.isDirectory(Path.of(entry))
                                ? pack(entry, folder.resolve(needed.size() + ".jar"))
                                : entry);
            }
        }
        this.command = java(flags, "-cp", String.join(File.pathSeparator, needed), program, file.toString());
    }

    private static String pack(String classes, Path jar) throws IOException {
        String[] arguments = {"--create", "--file", jar.toString(), "-C", classes, "."};
        if (ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments) != 0) {
            throw new IOException("Cannot make a jar of " + classes);
        }
        return jar.toString();
    }

    private static List<String> java(String[] flags, String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.of(new String[] {java}, flags, arguments)
                .flatMap(Stream::of)
                .toList();
    }

    private String output(List<String> words) throws IOException, InterruptedException {
        Path errors = folder.resolve("errors");
        Process process =
                new ProcessBuilder(words).redirectError(errors.toFile()).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("The program failed: " + Files.readString(errors));
        }
        return output;
    }

    @Override
    public Checksum run() throws IOException, InterruptedException {
        return new Checksum(1, Long.parseLong(output(command).strip()), 0);
    }

    @Override
    public void close() throws IOException {
        FolderWrite.delete(folder);
    }
}
