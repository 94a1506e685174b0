package dev.inlay.record;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * How one kind of Java object maps to rows. {@link RecordType} is the model of a record class. Scans and writers take a
 * model wherever they take a record class, and may share it between threads.
 */
public interface ObjectModel<T> {
    /** The schema that the objects are written with. */
    Schema schema();

    /** The key/value metadata that is written with them. Entries of the write options take precedence. */
    default Map<String, String> metadata() {
        return Map.of();
    }

    /**
     * Appends the object's values to the columns of a builder of this {@link #schema()}. The caller ends the row, where
     * a column without a value is null, or discards it if this throws.
     *
     * @throws InvalidValueException if a value does not fit its column
     */
    void appendValues(T object, BatchBuilder builder);

    /** Appends the object as one row, whole or not at all. */
    default void append(T object, BatchBuilder builder) {
        if (object == null) {
            throw new InvalidValueException("A record to write cannot be null");
        }
        try {
            appendValues(object, builder);
            builder.endRow();
        } catch (Throwable e) {
            builder.discardRow();
            throw e;
        }
    }

    /**
     * Whether any thread may {@link #append} this object, while other threads append others. It must not then run code of
     * the application that could mind the thread or the order, such as a converter, a getter or a collection that loads
     * lazily. The object may be mutable. {@code writeAll} asks this, on any thread, about the elements of a collection.
     */
    default boolean isPlainData(T object) {
        return false;
    }

    /**
     * About how many bytes of the heap the object holds, if it is {@linkplain #isPlainData plain data} and no part of it
     * can ever change; otherwise -1. {@code writeAll} asks this about each object from a stream or an iterator, and only
     * such an object may wait for another thread while the next ones are fetched.
     */
    default long immutableBytes(T object) {
        return -1;
    }

    /**
     * Matches the objects' fields to those of a scan. Each scan calls this once, before it reads any data.
     *
     * @throws dev.inlay.SchemaException if the objects cannot be read from that schema
     */
    Binding<T> bind(Schema schema, Footers footers) throws IOException;

    /** The key/value metadata of a scan's files. Their footers are read only if a model asks. */
    interface Footers {
        /** The distinct values that the files have under this key, in the order of the files. */
        List<String> valuesOf(String key) throws IOException;
    }

    /** A model that is matched to the schema of one scan. Any thread may use it. */
    interface Binding<T> {
        /** The columns to read. The scan reads no others, apart from those of its filter. */
        List<ColumnPath> columns();

        /**
         * A mapper for one thread.
         *
         * @param selected the schema of the batches: what {@link Schema#select} makes of the {@link #columns()}
         */
        RecordMapper<T> mapper(Schema selected);

        /**
         * Whether nobody can tell when, how often and on which thread a row is mapped, because that runs no code of the
         * application. A sequential stream then has the scan's threads make objects ahead, and a mapper may pass from
         * one thread to another between calls.
         */
        default boolean makesPlainData() {
            return false;
        }
    }
}
