package dev.inlay.vector;

import dev.inlay.schema.Schema;
import java.io.IOException;

/** Rows of one schema that a writer can be given whole, such as a scan or a CSV file. */
public interface BatchSource {
    /** The fields of every batch. */
    Schema schema() throws IOException;

    /** Passes on all rows in their order, from the first, on the calling thread. */
    void forEachBatch(BatchSink sink) throws IOException;
}
