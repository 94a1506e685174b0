package dev.inlay;

import org.jspecify.annotations.Nullable;

/** The file is valid but uses something that Inlay does not implement, such as encryption. */
public final class UnsupportedFeatureException extends ParquetException {
    public UnsupportedFeatureException(String message) {
        super(message, null);
    }

    public UnsupportedFeatureException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public UnsupportedFeatureException at(String place) {
        return new UnsupportedFeatureException(place + ": " + getMessage(), this);
    }
}
