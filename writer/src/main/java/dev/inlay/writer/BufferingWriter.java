package dev.inlay.writer;

import dev.inlay.InvalidValueException;
import dev.inlay.MemoryBudget;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.internal.RowScreen;
import java.io.Closeable;
import java.io.IOException;

/**
 * What row and record writers share: they gather rows into batches for a {@link BatchWriter}, and end as it does. One
 * thread at a time may use one.
 */
public abstract sealed class BufferingWriter implements Closeable permits RowWriter, RecordWriter {
    private static final long LEAST_BATCH_BYTES = 32 << 10;
    /** Arrays that grew to this for one huge row are given up. */
    private static final long MOST_KEPT_BYTES = 16 << 20;

    private final BatchWriter batches;
    private final WriteOptions options;
    private final MemoryBudget budget;
    private BatchBuilder rows;
    private boolean ended;

    BufferingWriter(BatchWriter batches, Schema schema, WriteOptions options) {
        this.batches = batches;
        this.budget = options.memoryBudget();
        this.options = options;
        this.rows = newBuilder(schema, options);
    }

    private static BatchBuilder newBuilder(Schema schema, WriteOptions options) {
        BatchBuilder builder = new BatchBuilder(schema);
        builder.truncateTimes(options.timeTruncation());
        return builder;
    }

    public final Schema schema() {
        return rows.schema();
    }

    /** Finishes the output and publishes it atomically. */
    public final void commit() throws IOException {
        checkBetweenRows();
        if (rows().rowCount() > 0) {
            flush(false);
        }
        ended = true;
        batches.commit();
    }

    /** Discards the output; a stream gets no footer. Does nothing after a commit, an abort or a failure. */
    public final void abort() throws IOException {
        ended = true;
        batches.abort();
    }

    /**
     * Does nothing after a commit, an abort or a failure that was thrown.
     *
     * @throws IllegalStateException otherwise, having discarded the output, so that no rows are lost silently
     */
    @Override
    public final void close() throws IOException {
        ended = true;
        batches.close();
    }

    /** Throws if a row is half written. */
    void checkBetweenRows() {}

    final BatchBuilder rows() {
        if (ended) {
            throw new IllegalStateException("The writer was committed, aborted or closed, or has failed");
        }
        return rows;
    }

    final void rowAdded() throws IOException {
        if (rows.isFull() || fillsShare() || (batches instanceof RowScreen screen && screen.mayRefuseLast(rows))) {
            flush(true);
        }
    }

    /** The rows are not booked, so hundreds of writers must each gather fewer. */
    private boolean fillsShare() {
        long bytes = rows.byteCount();
        return bytes >= LEAST_BATCH_BYTES && bytes >= budget.share() / 16;
    }

    /** Rows that were accepted must not go missing, so failing to pass them on ends the writer. */
    private void flush(boolean mayRefuseLastRow) throws IOException {
        InvalidValueException refusal = null;
        try {
            Batch batch = rows.build();
            try {
                batches.write(batch);
            } catch (InvalidValueException e) {
                if (!mayRefuseLastRow) {
                    throw e;
                }
                // A row that is too large for a page, or that was screened, ends its batch: this call passed it.
                batches.write(batch.head(batch.rowCount() - 1));
                refusal = e;
            }
        } catch (Throwable failure) {
            try (Closeable discarding = this::abort) {
                throw failure;
            }
        }
        if (rows.byteCount() > MOST_KEPT_BYTES) {
            rows = newBuilder(rows.schema(), options);
        } else {
            rows.clear();
        }
        if (refusal != null) {
            throw refusal;
        }
    }
}
