package dev.inlay.writer.sort;

import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.Workers;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BatchSink.Delivery;
import dev.inlay.vector.Gather;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;

/**
 * Collects the caller's batches, whatever their size, into chunks that stay in cache while their rows are reordered. The
 * caller only copies rows in, and other threads reorder the full chunks.
 */
final class Intake implements AutoCloseable {
    static final int ROW_BITS = 16;
    static final int MAX_ROWS = 1 << ROW_BITS;

    /** Work on a chunk, whose arrays are reused once the work is done. */
    interface Reordering {
        Delivery run(Batch rows, Workers workers) throws IOException;
    }

    private final Schema schema;
    private final Workspace workspace;
    private final long maxBytes;
    private final List<Interner> interners;
    private final Deliveries deliveries;
    private final ArrayDeque<BatchBuilder> spares = new ArrayDeque<>();
    private BatchBuilder builder;

    /** @param maxBytes the size of a chunk, unless the workspace has room only for smaller ones */
    Intake(Schema schema, Workspace workspace, MemoryBudget.Account account, long maxBytes) {
        this.schema = schema;
        this.workspace = workspace;
        this.maxBytes = maxBytes;
        this.interners = Interner.ofEach(schema.fields());
        this.deliveries = new Deliveries(workspace, account);
        this.builder = new BatchBuilder(schema, MAX_ROWS, Long.MAX_VALUE);
    }

    private long chunkBytes() {
        return Math.min(maxBytes, workspace.batchBytes());
    }

    /** How many rows of this batch to {@link #add} at a time. */
    int step(Batch batch) {
        return batch.rowsIn(chunkBytes() / 2);
    }

    /** Copies up to {@code step} rows from {@code from} on, and returns where it stopped. */
    int add(Batch batch, int from, int step) {
        int to = from + Math.min(Math.min(step, batch.rowCount() - from), MAX_ROWS - builder.rowCount());
        builder.appendRows(batch, from, to);
        return to;
    }

    int rowCount() {
        return builder.rowCount();
    }

    boolean isFull() {
        return builder.isFull() || builder.byteCount() >= chunkBytes();
    }

    /** Ends the chunk. It is delivered in this call or a later one. */
    void endChunk(Reordering work) throws IOException {
        deliveries.add(onRows(work), false);
        nextBuilder();
    }

    /** Delivers the chunks that have ended. */
    void catchUp() throws IOException {
        deliveries.finish();
    }

    /** Ends the chunk, if it has rows, and delivers all. */
    void finish(Reordering work) throws IOException {
        if (rowCount() > 0) {
            deliveries.add(onRows(work), true);
            nextBuilder();
        } else {
            deliveries.finish();
        }
        spares.clear();
    }

    private Deliveries.Work onRows(Reordering work) {
        BatchBuilder full = builder;
        return workers -> {
            Delivery delivery = work.run(full.build(), workers);
            return () -> {
                full.clear();
                spares.push(full);
                delivery.run();
            };
        };
    }

    private void nextBuilder() {
        builder = spares.isEmpty() ? new BatchBuilder(schema, MAX_ROWS, Long.MAX_VALUE) : spares.pop();
        // Spares are not booked, so only as many stay as evens out the bursts in which chunks are delivered.
        while (spares.size() > workspace.batchesAhead()) {
            spares.pop();
        }
    }

    /** A copy of a chunk's rows, where row {@code i} goes to {@code places[i]}. Any thread may call it. */
    Batch take(Batch rows, int[] places, Workers workers) throws IOException {
        return Gather.ofRanges(new int[] {0}, new int[] {places.length}, places)
                .from(schema, workers, column -> List.of(interners.get(column).apply(rows.column(column))));
    }

    @Override
    public void close() {
        deliveries.close();
        spares.clear();
    }
}
