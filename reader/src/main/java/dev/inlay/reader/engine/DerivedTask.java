package dev.inlay.reader.engine;

import dev.inlay.reader.pipeline.Task;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one task of a query over a {@link DerivedSource}: it applies the query to the result, a batch at a step. */
final class DerivedTask implements Task<DecodedBatch> {
    private final ScanContext context;
    private final DerivedSource source;
    private final BatchQuery query;
    private DerivedSource.@Nullable Result result;
    private @Nullable Batch batch;
    private int nextRow;

    DerivedTask(ScanContext context, DerivedSource source, BatchQuery query) {
        this.context = context;
        this.source = source;
        this.query = query;
    }

    @Override
    public Progress<DecodedBatch> step(boolean alone) throws IOException {
        if (result == null) {
            result = source.start(query.wanted, new InputRuns(context));
        }
        while (batch == null || nextRow == batch.rowCount()) {
            batch = result.next();
            nextRow = 0;
            if (batch == null) {
                return Progress.into(List.of());
            }
        }
        Batch rows = matching(nextRows(Objects.requireNonNull(batch)));
        if (rows.rowCount() == 0) {
            return new Progress<>(null, 0, List.of(), false);
        }
        BatchMemory memory = context.buffers.takeBatchMemory();
        return new Progress<>(new DecodedBatch(query.project(rows, memory), memory), 0, List.of(), false);
    }

    private Batch nextRows(Batch all) {
        int first = nextRow;
        nextRow += Math.min(all.rowCount() - first, context.settings.batchRows);
        return first == 0 ? all.head(nextRow) : all.slice(first, nextRow);
    }

    /** The rows that the filter and the offset leave. */
    private Batch matching(Batch rows) {
        int[] matches = query.matches(rows);
        int skipped = (int) context.rows.skip(matches.length);
        boolean all = matches.length - skipped == rows.rowCount();
        return all ? rows : rows.take(Arrays.copyOfRange(matches, skipped, matches.length));
    }

    @Override
    public long cost() {
        return 0;
    }

    /** A step may reuse the memory of the batch before, and the input has threads of its own. */
    @Override
    public boolean mayRunAhead() {
        return false;
    }

    @Override
    public void close() throws IOException {
        batch = null;
        if (result != null) {
            result.close();
        }
    }
}
