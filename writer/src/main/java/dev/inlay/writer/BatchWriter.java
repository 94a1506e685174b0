package dev.inlay.writer;

import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.io.Closeable;
import java.io.IOException;

/**
 * Takes batches of one schema. Nothing is published before {@link #commit()}. One thread at a time may use it:
 * calls that overlap discard the output, and throw {@link IllegalStateException}. Any thread may {@link #abort()}.
 *
 * <p>A batch that is refused leaves the writer usable. Any other failure discards the output, and later calls throw.
 */
public interface BatchWriter extends Closeable {
    Schema schema();

    /**
     * Copies the rows, so the caller may reuse every array of the batch as soon as this returns.
     *
     * @throws dev.inlay.InvalidValueException if a value does not fit its column or the declared sort order; no row of the batch is written
     * @throws dev.inlay.SchemaException if the batch's fields differ from the writer's in name or type
     */
    void write(Batch batch) throws IOException;

    /** Finishes the output and publishes it atomically. */
    void commit() throws IOException;

    /** Discards the output; a stream gets no footer. Does nothing after a commit or an abort. */
    void abort() throws IOException;

    /**
     * Does nothing if {@link #commit()} or {@link #abort()} was called.
     *
     * @throws IllegalStateException otherwise, having discarded the output, so that no rows are lost silently
     */
    @Override
    void close() throws IOException;
}
