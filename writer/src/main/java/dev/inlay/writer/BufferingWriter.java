package dev.inlay.writer;

import dev.inlay.InvalidValueException;
import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What row and record writers share: they gather rows into batches for a {@link BatchWriter}, and end as it does. One
 * thread at a time may use one; calls that overlap discard the output and throw.
 */
public abstract sealed class BufferingWriter implements Closeable permits RowWriter, RecordWriter {
    /** Arrays that grew to this for one huge row are given up. */
    private static final long MOST_KEPT_BYTES = 16 << 20;

    private static final long LEAST_MEASURED_BYTES = 16 << 10;

    /** That of the batch writer, so the two are open, in use and ended together. */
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
        this.life = batches.life;
    }

    private static BatchBuilder newBuilder(Schema schema, WriteOptions options) {
        BatchBuilder builder = new BatchBuilder(schema);
        builder.truncateTimes(options.timeTruncation());
        return builder;
    }

    public final Schema schema() {
        return rows.schema();
    }

    /** The rows that were accepted so far. */
    public final long rowCount() {
        return batches.rowCount() + rows.rowCount();
    }

    /** See {@link BatchWriter#estimatedBytes()}. */
    public final long estimatedBytes() throws IOException {
        checkBetweenRows();
        long bytes = batches.estimatedBytes();
        // Only the batch writer can tell how far rows shrink, so it gets them before a guess could matter.
        if (rows.byteCount() > Math.max(LEAST_MEASURED_BYTES, bytes / 64)) {
            life.call(this::flushAll);
            bytes = batches.estimatedBytes();
        }
        return rows.rowCount() == 0 ? bytes : bytes + rows.byteCount() / 4;
    }

    /** See {@link BatchWriter#endRowGroup()}. */
    public final void endRowGroup() throws IOException {
        life.call(this::flushAll);
        batches.endRowGroup();
    }

    /** See {@link BatchWriter#putMetadata}. */
    public final void putMetadata(String key, @Nullable String value) throws IOException {
        batches.putMetadata(key, value);
    }

    /** Finishes the output, publishes it atomically, and returns the new files in the order of their names. */
    public final List<WrittenFile> commit() throws IOException {
        checkBetweenRows();
        return batches.commitAfter(this::flushAll);
    }

    private void flushAll() throws IOException {
        // This is within the call, since another thread may have begun a row just before.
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
     * Does nothing if {@link #commit()} or {@link #abort()} was called.
     *
     * @throws IllegalStateException otherwise, having discarded the output, so that no rows are lost silently
     */
    @Override
    public final void close() throws IOException {
        life.close(rowCount());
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
                || batches.mayRefuseLast(rows)) {
            flush(true);
        }
    }

    /** Rows that were accepted must not go missing, so failing to pass them on ends the writer. */
    private void flush(boolean mayRefuseLastRow) throws IOException {
        @Nullable InvalidValueException[] refusal = {null};
        life.orFail(() -> {
            Batch batch = rows.build();
            try {
                batches.add(batch);
            } catch (InvalidValueException e) {
                if (!mayRefuseLastRow) {
                    throw e;
                }
                // A row that is too large for a page, or that the batch writer has doubts about, ends its batch: this
                // call passed it.
                batches.add(batch.head(batch.rowCount() - 1));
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
