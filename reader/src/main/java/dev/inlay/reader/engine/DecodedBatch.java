package dev.inlay.reader.engine;

import dev.inlay.vector.Batch;

/** A batch, and the memory to reuse once the consumer has moved on. */
record DecodedBatch(Batch batch, BatchMemory memory) {}
