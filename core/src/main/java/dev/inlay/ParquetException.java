package dev.inlay;

import org.jspecify.annotations.Nullable;

/** Any failure that is not one of storage; those are {@link java.io.IOException}s. */
public abstract class ParquetException extends RuntimeException {
    ParquetException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** The same failure with {@code place}, such as a file or a column, in front of its message. */
    public abstract ParquetException at(String place);
}
