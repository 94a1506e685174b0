package dev.inlay.reader.engine;

import dev.inlay.LimitExceededException;
import dev.inlay.ParquetException;
import dev.inlay.reader.pipeline.Task;
import dev.inlay.reader.predicate.PageVerdicts;
import dev.inlay.reader.predicate.RowRanges;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run of a row group's rows, filtered and decoded one batch at a step. Segments are what threads divide. */
final class Segment implements Task<ScanRun.Output> {
    /** A step with this much to do gains from sharing its columns out among idle threads. */
    private static final long WORTH_SHARING = 128 << 10;

    private final ScanRun run;
    private final RowGroupScan rowGroup;
    private final long start;
    private final long end;
    private final RowRanges candidates;
    private final RowRanges certain;

    private int candidate;
    private int nextCertain;
    private volatile long row;
    private @Nullable SegmentColumns leaves;
    private @Nullable RowFilter filter;
    private final RowLimit rowLimit = new RowLimit();

    /** The {@code rows} have at least one candidate, and none outside {@code start} up to {@code end}. */
    Segment(ScanRun run, RowGroupScan rowGroup, long start, long end, PageVerdicts rows) {
        this.run = run;
        this.rowGroup = rowGroup;
        this.start = start;
        this.end = end;
        this.candidates = rows.candidates();
        this.certain = rows.certain();
        this.row = candidates.start(0);
    }

    @Override
    public Progress<ScanRun.Output> step(boolean alone) throws IOException {
        long first = row;
        while (nextCertain < certain.size() && certain.end(nextCertain) <= first) {
            nextCertain++;
        }
        long certainFrom = nextCertain < certain.size() ? certain.start(nextCertain) : end;
        boolean allMatch = certainFrom <= first;
        long alike = Math.min(candidates.end(candidate), allMatch ? certain.end(nextCertain) : certainFrom) - first;

        long span = allMatch ? run.skip(alike) : 0;
        ScanRun.Output output = null;
        if (span == 0 && allMatch && run.onlyAddsUp()) {
            span = alike;
            run.counters().rows.addAndGet(span);
        } else if (span == 0) {
            try {
                boolean onlyCounts = allMatch && run.schema.fields().isEmpty();
                span = Math.min(
                        alike,
                        onlyCounts ? Integer.MAX_VALUE : rowGroup.sizing().batchRows(first));
                span = Math.min(allMatch ? Math.min(span, run.wanted()) : span, rowLimit.rows());
                output = read(first, (int) span, allMatch, alone);
                rowLimit.fitted();
            } catch (LimitExceededException e) {
                if (span <= 1) {
                    throw rowGroup.locate(e);
                }
                rowLimit.overflowed(span);
                span = 0;
            } catch (ParquetException e) {
                throw rowGroup.locate(e);
            }
        }
        boolean finished = first + span == candidates.end(candidate) && ++candidate == candidates.size();
        row = finished ? end : Math.max(first + span, candidates.start(candidate));
        return new Progress<>(output, output == null ? 0 : bytesOf(output, span), List.of(), finished);
    }

    private long bytesOf(ScanRun.Output output, long span) {
        return Math.max(
                rowGroup.sizing().bytesOf(Math.min(span, run.settings.batchRows)),
                output.memory().account.held() / ScanRun.BATCH_SLACK);
    }

    /** If the rows prove too large for one batch, this throws and leaves all as it was, so that fewer can be tried. */
    private ScanRun.@Nullable Output read(long first, int span, boolean allMatch, boolean alone) throws IOException {
        boolean shareOut =
                alone && (leaves == null ? workingBytes() : rowGroup.sizing().bytesOf(span)) >= WORTH_SHARING;
        if (leaves == null || filter == null) {
            leaves = new SegmentColumns(run, rowGroup, start, end);
            filter = new RowFilter(rowGroup.file, leaves, rowGroup.conjuncts());
        }
        Workspace window = run.takeWindow(span);
        BatchMemory memory = run.takeMemory(span);
        leaves.begin(memory);
        window.selection.reset(first, span);
        int skipped = 0;
        ScanRun.Output output = null;
        try {
            if (!allMatch) {
                filter.apply(window);
                int matches = window.selection.count();
                skipped = (int) run.skippable(matches);
                int kept = (int) Math.min(matches - skipped, run.wanted());
                if (kept < matches) {
                    filter.slice(window, skipped, kept);
                }
            }
            int count = window.selection.count();
            if (count > 0) {
                output = new ScanRun.Output(Batch.of(run.schema, count, leaves.finish(window, shareOut)), memory);
            } else {
                run.give(memory);
            }
        } catch (LimitExceededException e) {
            memory.discard();
            window.filterMemory.discard();
            leaves.close(); // Readers only move forwards.
            leaves = null;
            throw e;
        }
        run.skip(skipped);
        run.give(window);
        return output;
    }

    @Override
    public long cost() {
        return rowGroup.sizing().bytesOf(candidates.end(candidates.size() - 1) - row);
    }

    @Override
    public long workingBytes() {
        return rowGroup.sizing().workingBytes();
    }

    @Override
    public void close() throws IOException {
        if (leaves != null) {
            leaves.close();
        }
        rowGroup.segmentClosed(start);
    }
}
