package dev.inlay.spark;

import dev.inlay.CorruptFileException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;

/** Scala declares no exceptions, yet Spark decides by an exception's class whether to fail or to skip a file. */
final class CheckedExceptions {
    private CheckedExceptions() {}

    /** Throws the failure as it is. The result only lets the caller write {@code throw}. */
    @SuppressWarnings("unchecked")
    static <T extends Exception> RuntimeException rethrow(Exception failure) throws T {
        throw (T) failure;
    }

    /**
     * Throws a failure of a read in the form that Spark judges rightly. Under {@code ignoreCorruptFiles} it takes every
     * unchecked exception for a damaged file, so a failure of storage is unwrapped for it to see the class, and a refusal
     * of a file that may be sound becomes a checked exception.
     */
    static RuntimeException ofRead(Exception failure) {
        if (failure instanceof UncheckedIOException storage) {
            return rethrow(Objects.requireNonNull(storage.getCause()));
        }
        boolean refusal = failure instanceof RuntimeException
                && !(failure instanceof CorruptFileException || failure instanceof SparkThrowable);
        return rethrow(refusal ? new SparkException(failure.getMessage(), failure) : failure);
    }
}
