package dev.inlay;

import org.jspecify.annotations.Nullable;

/** A value does not fit its column or component. A writer that throws this has buffered nothing and stays usable. */
public final class InvalidValueException extends ParquetException {
    public InvalidValueException(String message) {
        super(message, null);
    }

    public InvalidValueException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public InvalidValueException at(String place) {
        return new InvalidValueException(place + ": " + getMessage(), this);
    }
}
