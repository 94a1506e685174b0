package dev.inlay.reader.engine;

import dev.inlay.ParquetException;
import dev.inlay.encoding.decode.ArrayType;
import dev.inlay.reader.column.BatchLimit;
import dev.inlay.reader.column.RowSelection;
import dev.inlay.reader.engine.ScanContext.Purpose;
import dev.inlay.reader.pipeline.Task;
import dev.inlay.reader.predicate.PageVerdicts;
import dev.inlay.reader.predicate.RowRanges;
import dev.inlay.vector.Batch;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run of a row group's rows, filtered and decoded one batch at a step. Segments are what threads divide. */
final class Segment implements Task<DecodedBatch> {
    /** A step with this much to do gains from sharing its columns out among idle threads. */
    static final long WORTH_SHARING = 128 << 10;

    private final ScanContext context;
    private final RowGroupScan rowGroup;
    private final long start;
    private final long end;
    private final RowRanges candidates;
    private final RowRanges certain;

    private int candidate;
    private int nextCertain;
    private volatile long row;
    private @Nullable SegmentColumns columns;
    private @Nullable RowFilter filter;
    private final RowLimit rowLimit = new RowLimit();

    /** The {@code rows} have at least one candidate, and none outside {@code start} up to {@code end}. */
    Segment(ScanContext context, RowGroupScan rowGroup, long start, long end, PageVerdicts rows) {
        this.context = context;
        this.rowGroup = rowGroup;
        this.start = start;
        this.end = end;
        this.candidates = rows.candidates();
        this.certain = rows.certain();
        this.row = candidates.start(0);
    }

    @Override
    public Progress<DecodedBatch> step(boolean alone) throws IOException {
        long first = row;
        while (nextCertain < certain.size() && certain.end(nextCertain) <= first) {
            nextCertain++;
        }
        long certainFrom = nextCertain < certain.size() ? certain.start(nextCertain) : end;
        boolean allMatch = certainFrom <= first;
        // Up to there, either all rows are known to match, or all must be tested.
        long alike = Math.min(candidates.end(candidate), allMatch ? certain.end(nextCertain) : certainFrom) - first;

        long passed = allMatch ? passOver(first, alike) : 0;
        if (passed > 0) {
            return new Progress<>(null, 0, List.of(), moveTo(first + passed));
        } else if (allMatch
                && context.purpose == Purpose.ROW_NUMBERS
                && context.rows.offset() == 0
                && context.query.selected().fields().isEmpty()) {
            return locate(first, Math.min(alike, Integer.MAX_VALUE));
        }
        try {
            return read(first, rowsToTry(first, alike, allMatch), allMatch, alone);
        } catch (ParquetException e) {
            throw rowGroup.locate(e);
        }
    }

    /** Passes over the first of {@code rows} matching rows if an offset or a count needs no batch of them. Returns how many. */
    private long passOver(long first, long rows) {
        long offset = context.rows.offset();
        if (offset == 0 && !context.onlyCounts) {
            return 0;
        }
        long span = offset == 0 ? rows : Math.min(rows, offset);
        long kept = rowGroup.file.keptRows(rowGroup.rowGroup, first, first + span);
        if (offset == 0) {
            context.counters.rows.addAndGet(kept);
        } else if (kept < span && span < context.settings.batchRows) {
            return 0; // A small offset would cross a long run of skipped rows in many tiny steps.
        }
        context.rows.skip(kept);
        return span;
    }

    /** Tells where a run of matching rows lies, in one step however long it is. */
    private Progress<DecodedBatch> locate(long first, long rows) {
        FileScan file = rowGroup.file;
        int kept = (int) file.keptRows(rowGroup.rowGroup, first, first + rows);
        DecodedBatch located = kept == 0
                ? null
                : new DecodedBatch(
                        Batch.of(context.query.selected(), kept, List.of()),
                        context.buffers.takeBatchMemory(),
                        new RowNumbers.Run(file, file.firstRow(rowGroup.rowGroup) + first));
        return new Progress<>(located, 0, List.of(), moveTo(first + rows));
    }

    private @Nullable RowNumbers rowNumbers(RowSelection selection, BatchMemory memory) {
        if (context.purpose != Purpose.ROW_NUMBERS) {
            return null;
        }
        long firstRow = rowGroup.file.firstRow(rowGroup.rowGroup);
        return new RowNumbers.Listed(
                rowGroup.file,
                selection.rowNumbers(firstRow, memory.buffer(ArrayType.LONGS)).array());
    }

    private int rowsToTry(long first, long rows, boolean allMatch) throws IOException {
        boolean allReturned = allMatch && !rowGroup.skipsRows;
        if (!allReturned || !context.query.selected().fields().isEmpty()) {
            rows = Math.min(rows, rowGroup.sizing().batchRows(first));
        }
        return (int) Math.min(allReturned ? Math.min(rows, Math.max(1, context.rows.limit())) : rows, rowLimit.rows());
    }

    /** Makes a batch of the matches among {@code rows} rows, or among fewer if their values prove too large for one. */
    private Progress<DecodedBatch> read(long first, int rows, boolean allMatch, boolean alone) throws IOException {
        boolean shareOut =
                alone && (columns == null ? workingBytes() : rowGroup.sizing().bytesOf(rows)) >= WORTH_SHARING;
        if (columns == null || filter == null) {
            columns = new SegmentColumns(context, rowGroup, start, end);
            filter = new RowFilter(rowGroup, columns);
        }
        BatchWorkspace workspace = context.buffers.takeWorkspace();
        BatchMemory memory = context.buffers.takeBatchMemory();
        RowSelection selection = workspace.selection;
        columns.begin(memory);
        selection.reset(first, rows);
        filter.dropSkipped(workspace);
        if (!allMatch) {
            filter.apply(workspace);
        }
        int beforeOffset = (int) context.rows.skip(selection.count());
        filter.slice(workspace, beforeOffset, (int) Math.min(selection.count() - beforeOffset, context.rows.limit()));

        if (isLikelyLast(selection)) {
            selection.expectNoMore();
        }
        DecodedBatch decoded = null;
        long bytes = 0;
        if (selection.count() > 0) {
            List<ColumnVector> vectors = columns.finish(workspace, shareOut);
            decoded = new DecodedBatch(
                    Batch.of(context.query.selected(), selection.count(), vectors),
                    memory,
                    rowNumbers(selection, memory));
            long estimate = rowGroup.sizing().bytesOf(Math.min(rows, context.settings.batchRows));
            bytes = Math.max(estimate, memory.account.held() / BatchLimit.SLACK);
        } else {
            context.buffers.give(memory);
        }
        rowGroup.countDecoded(selection.count());
        int span = selection.span();
        context.buffers.give(workspace);
        if (span < rows) {
            rowLimit.endedEarly(rows);
        } else {
            rowLimit.fitted();
        }
        return new Progress<>(decoded, bytes, List.of(), moveTo(first + span));
    }

    /** A wrong guess costs the time to load the start of some pages twice. */
    private boolean isLikelyLast(RowSelection selection) {
        return selection.count() == context.rows.limit() || (rowGroup.seeksSortedKey() && !selection.reachesEnd());
    }

    /** Moves to the first candidate from {@code next} on, and returns true if there is none. */
    private boolean moveTo(long next) {
        boolean finished = next == candidates.end(candidate) && ++candidate == candidates.size();
        row = finished ? end : Math.max(next, candidates.start(candidate));
        return finished;
    }

    @Override
    public long cost() {
        return rowGroup.sizing().bytesOf(candidates.end(candidates.size() - 1) - row);
    }

    @Override
    public long workingBytes() {
        return rowGroup.sizing().workingBytes;
    }

    @Override
    public long resultBytes() {
        return rowGroup.sizing().bytesOf(Math.min(end - start, rowGroup.sizing().averageBatchRows()));
    }

    @Override
    public void close() throws IOException {
        if (columns != null) {
            columns.close();
        }
        rowGroup.segmentClosed(start);
    }
}
