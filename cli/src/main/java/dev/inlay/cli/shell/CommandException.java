package dev.inlay.cli.shell;

/** A failure whose message tells the user all there is to know. The exit code is 1. */
public final class CommandException extends RuntimeException {
    public CommandException(String message) {
        super(message);
    }

    public CommandException(String message, Throwable cause) {
        super(message, cause);
    }
}
