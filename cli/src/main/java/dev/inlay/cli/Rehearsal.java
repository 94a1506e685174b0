package dev.inlay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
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
        byte[] csv = "id,price,day,name\n1,2.50,2024-01-31,x\n".getBytes(UTF_8);
        String[] convert = {"convert", "-", file, "--mode", "overwrite"};
        Main.run(convert, new ByteArrayInputStream(csv), OutputStream.nullOutputStream(), System.err);
        Files.delete(Path.of(file));
        // The last runs on the real streams, whose classes belong in the archive too.
        Main.main(new String[] {"--version"});
    }

    private static void run(String... args) {
        Main.run(args, InputStream.nullInputStream(), OutputStream.nullOutputStream(), System.err);
    }
}
