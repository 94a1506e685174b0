package dev.inlay.writer;

import dev.inlay.InvalidValueException;
import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.internal.LifeCycle;
import dev.inlay.writer.internal.RowScreen;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What row and record writers share: they gather rows into batches for a {@link BatchWriter}, and end as it does. One
 * thread at a time may use one; calls that overlap discard the output and throw.
 */
public abstract sealed class BufferingWriter implements Closeable permits RowWriter, RecordWriter {
    /** Arrays that grew to this for one huge row are given up. */
    private static final long MOST_KEPT_BYTES = 16 << 20;

    final LifeCycle life;
    private final BatchWriter batches;
    private final WriteOptions options;
    private final MemoryBudget budget;
    private BatchBuilder rows;

    BufferingWriter(BatchWriter batches, Schema schema, WriteOptions options) {
        this.batches = batches;
        this.budget = options.memoryBudget();
        this.options = options;
        this.rows = newBuilder(schema, options);
        this.life = new LifeCycle("The writer", budget, batches::abort);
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
        life.commit(this::flushLastRows, batches::commit);
    }

    private void flushLastRows() throws IOException {
        // Another thread may have begun a row since the first look.
        checkBetweenRows();
        if (rows.rowCount() > 0) {
            flush(false);
        }
    }

    /** Discards the output; a stream gets no footer. Does nothing after a commit, an abort or a failure. */
    public final void abort() throws IOException {
        life.abort();
    }

    /**
     * Does nothing after a commit, an abort or a failure that was thrown.
     *
     * @throws IllegalStateException otherwise, having discarded the output, so that no rows are lost silently
     */
    @Override
    public final void close() throws IOException {
        try {
            batches.close();
        } finally {
            life.abort();
        }
    }

    /** Throws if a row is half written. */
    void checkBetweenRows() {}

    /** For use within a call that has {@linkplain LifeCycle#enter() entered}. */
    final BatchBuilder rows() {
        return rows;
    }

    final void rowAdded() throws IOException {
        if (rows.isFull()
                || rows.byteCount() >= MemoryPolicy.GATHERED_ROWS.of(budget.share())
                || (batches instanceof RowScreen screen && screen.mayRefuseLast(rows))) {
            flush(true);
        }
    }

    /** Rows that were accepted must not go missing, so failing to pass them on ends the writer. */
    private void flush(boolean mayRefuseLastRow) throws IOException {
        @Nullable InvalidValueException[] refusal = {null};
        life.orFail(() -> {
            Batch batch = rows.build();
            try {
                batches.write(batch);
            } catch (InvalidValueException e) {
                if (!mayRefuseLastRow) {
                    throw e;
                }
                // A row that is too large for a page, or that was screened, ends its batch: this call passed it.
                batches.write(batch.head(batch.rowCount() - 1));
                refusal[0] = e;
            }
        });
        if (rows.byteCount() > MOST_KEPT_BYTES) {
            rows = newBuilder(rows.schema(), options);
        } else {
            rows.clear();
        }
        if (refusal[0] != null) {
            throw refusal[0];
        }
    }
}
