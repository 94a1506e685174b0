package dev.inlay.writer;

import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import java.io.IOException;
import java.io.OutputStream;

/** A few rows from the ends of batches, to see how well they compress. All samples have about the same size. */
final class RowSample {
    private static final int BYTES = 32 << 10;

    private final BatchBuilder rows;

    RowSample(Schema stored) {
        this.rows = new BatchBuilder(stored);
    }

    /** Returns whether the sample is complete. */
    boolean add(Batch batch) {
        int count = batch.rowCount();
        if (count > 0) {
            Batch stored = Batch.of(rows.schema(), count, batch.columns());
            rows.appendRows(stored, count - stored.rowsIn(BYTES - rows.byteCount()), count);
        }
        return rows.byteCount() >= BYTES - BYTES / 8;
    }

    /** The size of the rows in a file, as a share of their size in memory. */
    double ratio() throws IOException {
        WriteOptions options = WriteOptions.defaults().withThreads(1).withRangeChecks(false);
        RowGroupWriter out =
                ParquetWriter.to(OutputStream.nullOutputStream(), options).rowGroups(rows.schema());
        try {
            out.write(rows.build());
            out.endRowGroup();
            return (double) out.writtenBytes() / (double) rows.byteCount();
        } finally {
            out.abort();
        }
    }
}
