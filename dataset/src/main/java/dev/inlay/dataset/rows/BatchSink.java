package dev.inlay.dataset.rows;

import dev.inlay.vector.Batch;
import java.io.IOException;

/** Takes batches, and is done with each when it returns. */
public interface BatchSink {
    void accept(Batch batch) throws IOException;
}
