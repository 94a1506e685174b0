package dev.inlay.reader.engine;

import dev.inlay.vector.Batch;
import org.jspecify.annotations.Nullable;

/** A batch, and the memory to reuse once the consumer has moved on. */
record DecodedBatch(
        Batch batch, BatchMemory memory, @Nullable RowNumbers rowNumbers) {
    DecodedBatch(Batch batch, BatchMemory memory) {
        this(batch, memory, null);
    }
}
