package dev.inlay.vector;

import java.io.IOException;

/** Takes batches, and is done with each when it returns. */
public interface BatchSink {
    void accept(Batch batch) throws IOException;
}
