package dev.inlay.cli;

import java.io.InputStream;
import java.io.OutputStream;

/** Loads the classes that short commands need, so that {@code bin/inlay} can put them in a class-data archive. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] args) {
        run("--version");
        run("--help");
    }

    private static void run(String... args) {
        Main.run(args, InputStream.nullInputStream(), OutputStream.nullOutputStream(), System.err);
    }
}
