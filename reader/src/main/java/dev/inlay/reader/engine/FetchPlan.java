package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.ParquetException;
import dev.inlay.concurrent.Workers;
import dev.inlay.io.InputFile;
import dev.inlay.reader.fetch.Fetcher;
import dev.inlay.reader.fetch.Prefetch;
import dev.inlay.reader.predicate.PageVerdicts;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.predicate.RowRanges;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file whose requests are slow in two rounds for many row groups at once: first all that prunes them, then the
 * pages that are left. For that it prunes row groups before their turn, and keeps the outcome until the turn comes.
 */
final class FetchPlan {

    /** Bounds the work done before the first rows when row groups are tiny. */
    private static final int MAX_ROW_GROUPS_IN_ROUND = 1024;

    private static final class Entry {
        final RowGroupScan scan;
        final int position;
        Prefetch indexes = new Prefetch();
        volatile Prefetch pages = new Prefetch();

        @Nullable
        PageVerdicts rows;

        @Nullable
        Throwable failure;

        Entry(RowGroupScan scan, int position) {
            this.scan = scan;
            this.position = position;
        }
    }

    final Fetcher fetcher;
    private final ScanContext context;

    /** The most memory that one file's fetched bytes take. */
    private final long window;

    private final List<Entry> entries = new ArrayList<>();
    private final Map<RowGroupScan, Entry> byScan = new HashMap<>();

    // How many row groups have had their indexes asked for, and their pages. Guarded by this.
    private int indexed;
    private int pruned;

    /** Bytes of {@code input} before {@code limit} may be fetched ahead. */
    FetchPlan(ScanContext context, InputFile input, long limit, List<RowGroupScan> rowGroups) {
        this.context = context;
        this.window = MemoryPolicy.FETCHED.bytes(context.settings.budget);
        this.fetcher = new Fetcher(input, limit, context.settings.budget, window);
        for (RowGroupScan scan : rowGroups) {
            Entry entry = new Entry(scan, entries.size());
            entries.add(entry);
            byScan.put(scan, entry);
        }
    }

    /** Begins before the file's turn, with a share of the window. */
    synchronized void startEarly(int filesSharing) {
        fetcher.resizeWindow(window / filesSharing);
        prefetchPages(window / filesSharing);
    }

    /** What pruning leaves of a row group whose turn has come. Its pages are then on their way. */
    synchronized PageVerdicts verdicts(RowGroupScan scan) throws IOException {
        fetcher.resizeWindow(window);
        Entry entry = Objects.requireNonNull(byScan.get(scan));
        while (pruned <= entry.position) {
            prefetchPages(window / 2);
        }
        if (pruned < entries.size()
                && context.rows.readsToTheEnd()
                && fetcher.plannedBytes() < window / 2
                && hasMemory()) {
            prefetchPages(window / 2);
        }
        Workers.rethrow(entry.failure);
        return Objects.requireNonNull(entry.rows);
    }

    void release(RowGroupScan scan) {
        fetcher.release(Objects.requireNonNull(byScan.get(scan)).pages);
    }

    /** Prunes the next row group, and more until their pages come to {@code bytes}. */
    private void prefetchPages(long bytes) {
        if (pruned == indexed) {
            prefetchIndexes(bytes / 2);
        }
        int first = pruned;
        List<Prefetch> prefetches = new ArrayList<>();
        long certainRows = 0;
        boolean more = true;
        while (more) {
            Entry entry = entries.get(pruned++);
            PageVerdicts rows = prune(entry);
            prefetches.add(entry.pages);
            bytes -= entry.pages.bytes();
            certainRows += rows == null ? 0 : entry.scan.keptRows(rows.certain());
            more = rows != null
                    && pruned < indexed
                    && bytes > 0
                    && hasMemory()
                    && (context.rows.readsAhead()
                            ? certainRows < context.rows.limit()
                            : rows.candidates().isEmpty());
        }
        // Submitting before releasing keeps any pages that were fetched along with the indexes.
        fetcher.submit(prefetches);
        for (Entry entry : entries.subList(first, pruned)) {
            fetcher.release(entry.indexes);
        }
    }

    /** A pruned row group holds its decoded dictionaries until its turn. */
    private boolean hasMemory() {
        MemoryBudget budget = context.settings.budget;
        return !budget.isTight() && context.memory.held() < MemoryPolicy.WORK_AHEAD.bytes(budget);
    }

    private void prefetchIndexes(long bytes) {
        List<Prefetch> prefetches = new ArrayList<>();
        Prefetch previous = new Prefetch();
        boolean more = true;
        while (more) {
            Entry entry = entries.get(indexed++);
            try {
                entry.indexes = ExpectedReads.forPruning(entry.scan, fetcher.requestCostInBytes());
            } catch (ParquetException damaged) {
                // The damage is reported in the row group's turn, if the scan needs the damaged part.
            }
            prefetches.add(entry.indexes);
            bytes -= entry.indexes.bytes() + entry.indexes.gapTo(previous, fetcher.requestCostInBytes());
            previous = entry.indexes;
            more = indexed < entries.size()
                    && bytes > 0
                    && prefetches.size() < MAX_ROW_GROUPS_IN_ROUND
                    && (context.rows.readsAhead() || entry.scan.undecided());
        }
        fetcher.submit(prefetches);
    }

    /** A failure waits for its row group's turn, so that the rows before it are delivered. */
    private @Nullable PageVerdicts prune(Entry entry) {
        try {
            PageVerdicts verdicts = entry.scan.prune(new ArrayList<>());
            RowRanges rows = verdicts.candidates();
            if (entry.scan.predicate() == Predicate.Constant.TRUE
                    && !entry.scan.skipsRows
                    && !context.rows.readsAhead()) {
                rows = rows.intersect(context.rows.range());
            }
            if (!rows.isEmpty()) {
                entry.pages = ExpectedReads.forRows(entry.scan, rows, verdicts.certain());
            }
            entry.rows = verdicts;
        } catch (Throwable e) {
            entry.failure = e;
        }
        return entry.rows;
    }
}
