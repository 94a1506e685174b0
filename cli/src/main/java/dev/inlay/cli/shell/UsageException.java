package dev.inlay.cli.shell;

import java.io.IOException;

/** Arguments that make no sense, whatever the data. The exit code is 2. */
public final class UsageException extends RuntimeException {
    public UsageException(String message) {
        super(message);
    }

    /** An argument that the library refused. */
    public UsageException(RuntimeException cause) {
        super(CommandAdvice.reword(String.valueOf(cause.getMessage())), cause);
    }

    /** A call of the library with the user's arguments. */
    public interface Call<T> {
        T run() throws IOException;
    }

    /** Makes the call, and reports an argument that it refuses as wrong usage. */
    public static <T> T ifRefused(Call<T> call) throws IOException {
        try {
            return call.run();
        } catch (IllegalArgumentException e) {
            throw new UsageException(e);
        }
    }
}
