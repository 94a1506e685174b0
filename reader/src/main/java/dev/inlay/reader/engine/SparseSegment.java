package dev.inlay.reader.engine;

import dev.inlay.ParquetException;
import dev.inlay.reader.column.RowSelection;
import dev.inlay.reader.pipeline.Task;
import dev.inlay.vector.Batch;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * As a {@link Segment}, for {@link ChosenRows}. They need no test, so one batch takes them however far apart they lie,
 * and each column's reader jumps from one to the next.
 */
final class SparseSegment implements Task<DecodedBatch> {
    private final ScanContext context;
    private final RowGroupScan rowGroup;
    private final ChosenRows chosen;
    private final long firstRow;
    private final long start;
    private final long end;
    private final int stop;
    private final RowLimit rowLimit = new RowLimit();

    /** The index of the next chosen row. */
    private volatile int next;

    private @Nullable SegmentColumns columns;

    /** For the chosen among a row group's rows from {@code start} up to {@code end}. */
    SparseSegment(ScanContext context, RowGroupScan rowGroup, ChosenRows chosen, long start, long end) {
        this.context = context;
        this.rowGroup = rowGroup;
        this.chosen = chosen;
        this.firstRow = rowGroup.file.firstRow(rowGroup.rowGroup);
        this.start = start;
        this.end = end;
        this.next = chosen.countBefore(firstRow + start);
        this.stop = chosen.countBefore(firstRow + end);
    }

    boolean isEmpty() {
        return next == stop;
    }

    @Override
    public Progress<DecodedBatch> step(boolean alone) throws IOException {
        if (columns == null) {
            columns = new SegmentColumns(context, rowGroup, start, end);
        }
        BatchWorkspace workspace = context.buffers.takeWorkspace();
        BatchMemory memory = context.buffers.takeBatchMemory();
        int tried = select(workspace.selection);
        columns.begin(memory);
        List<ColumnVector> vectors;
        try {
            vectors = columns.finish(workspace, alone && cost() >= Segment.WORTH_SHARING);
        } catch (ParquetException e) {
            throw rowGroup.locate(e);
        }
        int count = workspace.selection.count();
        context.buffers.give(workspace);
        if (count < tried) {
            rowLimit.endedEarly(tried);
        } else {
            rowLimit.fitted();
        }
        rowGroup.countDecoded(count);
        int first = next;
        next = first + count;
        DecodedBatch decoded = new DecodedBatch(Batch.of(context.query.selected(), count, vectors), memory);
        return new Progress<>(decoded, memory.account.held(), List.of(), isEmpty());
    }

    /** Selects the rows for the next batch, and returns how many they are. */
    private int select(RowSelection selection) {
        int from = next;
        long first = chosen.row(from);
        int inReach = Math.min(stop, chosen.countBefore(first + Integer.MAX_VALUE)) - from;
        int count = (int) Math.min(inReach, Math.min(rowGroup.sizing().averageBatchRows(), rowLimit.rows()));
        int[] rows = selection.resetToSome(first - firstRow, (int) (chosen.row(from + count - 1) - first + 1), count);
        for (int i = 0; i < count; i++) {
            rows[i] = (int) (chosen.row(from + i) - first);
        }
        if (from + count == stop) {
            selection.expectNoMore();
        }
        return count;
    }

    /** Each row costs a page of every column, until there are so many that they share pages. */
    @Override
    public long cost() {
        double pages = (double) (stop - next) * workingBytes();
        return (long) Math.min(pages, (double) rowGroup.sizing().bytesOf(end - start));
    }

    @Override
    public long workingBytes() {
        return rowGroup.sizing().workingBytes;
    }

    @Override
    public void close() throws IOException {
        if (columns != null) {
            columns.close();
        }
        rowGroup.segmentClosed(start);
    }
}
