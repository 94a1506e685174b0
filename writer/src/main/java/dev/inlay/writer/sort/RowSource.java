package dev.inlay.writer.sort;

import dev.inlay.vector.BatchSink;
import java.io.IOException;

/** Rows that can be gone through more than once. */
public interface RowSource {
    void replay(BatchSink sink) throws IOException;
}
