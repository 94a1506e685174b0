package dev.inlay.writer;

import dev.inlay.record.RecordType;
import java.io.IOException;

/** Writes records of one class. Nothing is published before {@link #commit()}. */
public final class RecordWriter<T> extends BufferingWriter {
    private final RecordType<T> type;

    RecordWriter(BatchWriter batches, RecordType<T> type, WriteOptions options) {
        super(batches, type.schema(), options);
        this.type = type;
    }

    /**
     * Copies the record's values, so its lists and arrays may change as soon as this returns.
     *
     * @throws dev.inlay.InvalidValueException if one does not fit; no part is written, and the writer stays usable
     */
    public void write(T record) throws IOException {
        life.enter();
        try {
            append(record);
        } finally {
            life.exit();
        }
    }

    /** For a writer that no other thread can reach. */
    void append(T record) throws IOException {
        type.append(record, rows());
        rowAdded();
    }
}
