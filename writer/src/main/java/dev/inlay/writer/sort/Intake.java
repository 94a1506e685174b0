package dev.inlay.writer.sort;

import dev.inlay.concurrent.Workers;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.Gather;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Collects the caller's batches, whatever their size, into ones that stay in cache while their rows are reordered. */
final class Intake {
    static final int ROW_BITS = 16;
    static final int MAX_ROWS = 1 << ROW_BITS;

    private final BatchBuilder builder;
    private final Interner[] interners;
    private final Workspace workspace;

    Intake(Schema schema, Workspace workspace) {
        this.builder = new BatchBuilder(schema, MAX_ROWS, Long.MAX_VALUE);
        this.workspace = workspace;
        this.interners = new Interner[schema.fields().size()];
        Arrays.setAll(interners, any -> new Interner());
    }

    /** How many rows of this batch to {@link #add} at a time. */
    int step(Batch batch) {
        return batch.rowsIn(workspace.batchBytes() / 2);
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
        return builder.isFull() || builder.byteCount() >= workspace.batchBytes();
    }

    /** The rows so far, valid until {@link #take}. */
    Batch peek() {
        return builder.build();
    }

    /** Moves the rows out, in this order of their positions. */
    Batch take(int[] order, Workers workers) throws IOException {
        Batch rows = builder.build();
        Gather gather = Gather.of(new int[order.length], order, order.length);
        Batch taken = gather.from(rows.schema(), workers, column -> {
            ColumnVector vector = rows.column(column);
            return List.of(vector instanceof BinaryVector binaries ? interners[column].apply(binaries) : vector);
        });
        builder.clear();
        return taken;
    }
}
