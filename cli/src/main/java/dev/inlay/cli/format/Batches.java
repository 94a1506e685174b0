package dev.inlay.cli.format;

import dev.inlay.vector.Batch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows to print. One thread calls at a time, though not always the same one. */
public interface Batches {
    /** The next batch, valid until the next call, or null at the end. */
    @Nullable
    Batch next() throws IOException;
}
