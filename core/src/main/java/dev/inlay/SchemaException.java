package dev.inlay;

import org.jspecify.annotations.Nullable;

/** A name, type or literal does not fit the schema. */
public final class SchemaException extends ParquetException {
    public SchemaException(String message) {
        super(message, null);
    }

    public SchemaException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public SchemaException at(String place) {
        return new SchemaException(place + ": " + getMessage(), this);
    }
}
