package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.ParquetException;
import dev.inlay.concurrent.Workers;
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

    private static final class Slot {
        final RowGroupScan scan;
        final int position;
        Prefetch evidence = new Prefetch();
        volatile Prefetch pages = new Prefetch();

        @Nullable
        PageVerdicts rows;

        @Nullable
        Throwable failure;

        Slot(RowGroupScan scan, int position) {
            this.scan = scan;
            this.position = position;
        }
    }

    private final ScanContext context;
    private final Fetcher fetcher;
    private final long window;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<RowGroupScan, Slot> byScan = new HashMap<>();

    // How many row groups have had their evidence claimed, and their pages. Guarded by this.
    private int evidenced;
    private int pruned;

    FetchPlan(ScanContext context, Fetcher fetcher, List<RowGroupScan> rowGroups) {
        this.context = context;
        this.fetcher = fetcher;
        this.window = window(context.settings.budget);
        for (RowGroupScan scan : rowGroups) {
            Slot slot = new Slot(scan, slots.size());
            slots.add(slot);
            byScan.put(scan, slot);
        }
    }

    /** The most memory that one file's fetched bytes take. */
    static long window(MemoryBudget budget) {
        return MemoryPolicy.FETCHED.bytes(budget);
    }

    /** Begins before the file's turn, with a share of the window. */
    synchronized void startEarly(int filesSharing) {
        fetcher.resizeWindow(window / filesSharing);
        claimPages(window / filesSharing);
    }

    /** What pruning leaves of a row group whose turn has come. Its pages are then on their way. */
    synchronized PageVerdicts verdicts(RowGroupScan scan) throws IOException {
        fetcher.resizeWindow(window);
        Slot slot = Objects.requireNonNull(byScan.get(scan));
        while (pruned <= slot.position) {
            claimPages(window / 2);
        }
        if (pruned < slots.size()
                && context.rows.readsToTheEnd()
                && fetcher.claimedBytes() < window / 2
                && hasMemory()) {
            claimPages(window / 2);
        }
        Workers.rethrow(slot.failure);
        return Objects.requireNonNull(slot.rows);
    }

    void release(RowGroupScan scan) {
        fetcher.release(Objects.requireNonNull(byScan.get(scan)).pages);
    }

    /** Prunes the next row group, and more until their pages come to {@code bytes}. */
    private void claimPages(long bytes) {
        if (pruned == evidenced) {
            claimEvidence(bytes / 2);
        }
        int first = pruned;
        List<Prefetch> claims = new ArrayList<>();
        long certainRows = 0;
        boolean more = true;
        while (more) {
            Slot slot = slots.get(pruned++);
            PageVerdicts rows = prune(slot);
            claims.add(slot.pages);
            bytes -= slot.pages.bytes();
            certainRows += rows == null ? 0 : slot.scan.keptRows(rows.certain());
            more = rows != null
                    && pruned < evidenced
                    && bytes > 0
                    && hasMemory()
                    && (context.rows.readsAhead()
                            ? certainRows < context.rows.limit()
                            : rows.candidates().isEmpty());
        }
        // Pages that came along with the evidence pass to their new claims before the old ones end.
        fetcher.submit(claims);
        for (Slot slot : slots.subList(first, pruned)) {
            fetcher.release(slot.evidence);
        }
    }

    /** A pruned row group holds its decoded dictionaries until its turn. */
    private boolean hasMemory() {
        MemoryBudget budget = context.settings.budget;
        return !budget.isTight() && context.memory.held() < MemoryPolicy.WORK_AHEAD.bytes(budget);
    }

    private void claimEvidence(long bytes) {
        List<Prefetch> claims = new ArrayList<>();
        Prefetch previous = new Prefetch();
        boolean more = true;
        while (more) {
            Slot slot = slots.get(evidenced++);
            try {
                slot.evidence = ExpectedReads.forPruning(slot.scan, fetcher.requestCostInBytes());
            } catch (ParquetException damaged) {
                // Its turn will report what it needs of this.
            }
            claims.add(slot.evidence);
            bytes -= slot.evidence.bytes() + slot.evidence.gapTo(previous, fetcher.requestCostInBytes());
            previous = slot.evidence;
            more = evidenced < slots.size()
                    && bytes > 0
                    && claims.size() < MAX_ROW_GROUPS_IN_ROUND
                    && (context.rows.readsAhead() || slot.scan.undecided());
        }
        fetcher.submit(claims);
    }

    /** A failure waits for its row group's turn, so that the rows before it are delivered. */
    private @Nullable PageVerdicts prune(Slot slot) {
        try {
            PageVerdicts verdicts = slot.scan.prune(left -> {});
            RowRanges rows = verdicts.candidates();
            if (slot.scan.predicate() == Predicate.Constant.TRUE
                    && !slot.scan.skipsRows
                    && !context.rows.readsAhead()) {
                rows = rows.intersect(context.rows.range());
            }
            if (!rows.isEmpty()) {
                slot.pages = ExpectedReads.forRows(slot.scan, rows, verdicts.certain());
            }
            slot.rows = verdicts;
        } catch (Throwable e) {
            slot.failure = e;
        }
        return slot.rows;
    }
}
