package dev.inlay.dataset.rows;

import java.io.IOException;

/** Rows that can be gone through more than once. */
public interface RowSource {
    void replay(BatchSink sink) throws IOException;
}
