package dev.inlay.cli.shell;

import java.io.IOException;

/** A subcommand, whose options picocli has filled in. Whatever it throws becomes a one-line message and exit code 1. */
public interface Action {
    void run(Shell shell) throws IOException;
}
