package dev.inlay.cli.shell;

/** Arguments that make no sense, whatever the data. The exit code is 2. */
public final class UsageException extends RuntimeException {
    public UsageException(String message) {
        super(message);
    }

    /** An argument that the library refused. */
    public UsageException(RuntimeException cause) {
        super(CommandAdvice.reword(String.valueOf(cause.getMessage())), cause);
    }
}
