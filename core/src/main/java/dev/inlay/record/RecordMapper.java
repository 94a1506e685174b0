package dev.inlay.record;

import dev.inlay.vector.Batch;
import java.util.List;

/** Makes objects from the batches of one schema. One thread at a time uses it, so it may remember dictionary entries. */
public interface RecordMapper<T> {
    /**
     * The rows from {@code from} up to {@code to}, as objects that share no memory with the batch. A few hundred rows a
     * call are fastest.
     *
     * @param firstRow the number that errors give to the batch's row 0
     * @throws dev.inlay.InvalidValueException if an object cannot hold a value
     */
    List<T> map(Batch batch, int from, int to, long firstRow);
}
