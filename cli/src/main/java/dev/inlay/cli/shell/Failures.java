package dev.inlay.cli.shell;

import dev.inlay.ParquetException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Failures in a user's words. */
public final class Failures {
    private Failures() {}

    /** One line that says what went wrong. */
    public static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        String message = failure.getMessage();
        if (cause != null && isWrapper(failure, cause)) {
            return describe(cause);
        } else if (failure instanceof OutOfMemoryError) {
            long heap = Runtime.getRuntime().maxMemory();
            return "Out of memory in a heap of " + Text.bytes(heap) + "; give Java more, as with JAVA_OPTS=-Xmx"
                    + 2 * ((heap >> 30) + 1) + "g";
        } else if (failure instanceof FileSystemException file && file.getReason() == null) {
            return message + ": " + reason(file);
        } else if (message != null && isExpected(failure)) {
            return CommandAdvice.reword(
                    String.join(" ", message.lines().map(String::strip).toList()));
        }
        return "Unexpected " + failure + " (JAVA_OPTS=-Dinlay.trace=true shows where)";
    }

    private static boolean isWrapper(Throwable failure, Throwable cause) {
        return cause instanceof OutOfMemoryError
                || failure instanceof ExecutionException
                || failure instanceof CompletionException
                || (failure instanceof UncheckedIOException && cause.toString().equals(failure.getMessage()));
    }

    private static boolean isExpected(Throwable failure) {
        return failure instanceof CommandException
                || failure instanceof ParquetException
                || failure instanceof IOException
                || failure instanceof UncheckedIOException
                || failure instanceof InvalidPathException;
    }

    private static String reason(FileSystemException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or folder";
        } else if (failure instanceof AccessDeniedException) {
            return "permission denied";
        } else if (failure instanceof FileAlreadyExistsException) {
            return "it exists already";
        }
        return failure instanceof NotDirectoryException
                ? "not a folder"
                : failure.getClass().getSimpleName();
    }
}
