package dev.inlay;

import org.jspecify.annotations.Nullable;

/** The job needs more than a limit allows. The message names the option that raises it. */
public final class LimitExceededException extends ParquetException {
    public LimitExceededException(String message) {
        super(message, null);
    }

    public LimitExceededException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public LimitExceededException at(String place) {
        return new LimitExceededException(place + ": " + getMessage(), this);
    }
}
