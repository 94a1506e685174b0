package dev.inlay;

import org.jspecify.annotations.Nullable;

/** The bytes are not valid Parquet, or CSV, JSON or Avro where that is read: damaged, cut short, or another format. */
public final class CorruptFileException extends ParquetException {
    public CorruptFileException(String message) {
        super(message, null);
    }

    public CorruptFileException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public CorruptFileException at(String place) {
        return new CorruptFileException(place + ": " + getMessage(), this);
    }
}
