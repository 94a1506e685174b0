package dev.inlay.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the classes that short commands need, so that {@code bin/inlay} can put them in a class-data archive. */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes the name of a file to make and delete. */
    public static void main(String[] args) throws IOException {
        String file = args[0];
        Files.deleteIfExists(Path.of(file));
        run("--help");
        run("demo", file, "--rows", "1000");
        run("cat", file, "--format", "jsonl", "--where", "id = 1");
        run("count", file);
        run("explain", file);
        run("inspect", file);
        run("verify", file);
        run("schema", file);
        Files.delete(Path.of(file));
        // The last runs on the real streams, whose classes belong in the archive too.
        Main.main(new String[] {"--version"});
    }

    private static void run(String... args) {
        Main.run(args, InputStream.nullInputStream(), OutputStream.nullOutputStream(), System.err);
    }
}
