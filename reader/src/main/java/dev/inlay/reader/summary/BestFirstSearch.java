package dev.inlay.reader.summary;

import dev.inlay.MemoryBudget;
import dev.inlay.reader.engine.RowGroupBounds;
import dev.inlay.reader.engine.RowGroupScreen;
import dev.inlay.reader.engine.ValueBounds;
import dev.inlay.reader.predicate.RowRanges;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides which rows top reads. It ranks row groups by their bounds, and replaces one by the pages of its first key when
 * its turn comes. The most promising are read first, in rounds that grow, until none that is left can have a wanted row.
 */
final class BestFirstSearch {
    private static final int GROWTH = 4;
    private static final int BYTES_PER_PART = 128;
    private static final int BYTES_PER_KEY = 128;

    /** Rows of a row group that have not been read: all of them, or those of one page. */
    private record Part(Rank best, int rowGroup, long start, long end, boolean whole) {}

    private final List<OrderKey> order;
    private final BestRows best;
    private final long wanted;
    private final MemoryBudget.Account memory;

    /** Guarded by this. */
    private final PriorityQueue<Part> unread;

    private int rounds;
    private long partsInRound = 1;

    BestFirstSearch(List<OrderKey> order, BestRows best, long wanted, MemoryBudget.Account memory) {
        this.order = order;
        this.best = best;
        this.wanted = wanted;
        this.memory = memory;
        this.unread = new PriorityQueue<>((a, b) -> Rank.compare(order, a.best, b.best));
    }

    /** The screen for a first run over all files, which notes their row groups and reads none. */
    RowGroupScreen survey(int file) {
        return rowGroup -> {
            List<@Nullable ColumnVector> keys = new ArrayList<>();
            order.forEach(key -> keys.add(key.best(rowGroup.of(key.column().path()))));
            Rank rank = new Rank(keys, file, rowGroup.firstRow());
            add(new Part(rank, rowGroup.index(), 0, rowGroup.rowCount(), true));
            return false;
        };
    }

    private synchronized void add(Part part) {
        if (best.hasRoomFor(part.best)) {
            memory.reserve(bytesOf(part), "Ranking row groups and pages for top");
            unread.add(part);
        }
    }

    private static long bytesOf(Part part) {
        long bytes = BYTES_PER_PART;
        for (ColumnVector key : part.best.keys()) {
            bytes += key == null ? 0 : BYTES_PER_KEY + key.byteCount(0, 1);
        }
        return bytes;
    }

    /** The screens for the next run, by the position of their file. There are none once the search is over. */
    synchronized SortedMap<Integer, RowGroupScreen> nextRound() {
        SortedMap<Integer, Round> files = new TreeMap<>();
        long rows = 0;
        for (long parts = 0; (parts < partsInRound || rows < wanted) && !unread.isEmpty(); parts++) {
            Part part = unread.remove();
            memory.release(bytesOf(part));
            if (!best.hasRoomFor(part.best)) {
                unread.clear();
                memory.close();
                break;
            }
            files.computeIfAbsent(part.best.file(), file -> new Round()).add(part);
            rows += part.end - part.start;
        }
        // The first round may do no more than find the pages of the best row group.
        partsInRound *= rounds++ == 0 ? 1 : GROWTH;
        return new TreeMap<>(files);
    }

    /** The parts of one file in one round. What is found meanwhile may still spare some of them. */
    private final class Round implements RowGroupScreen {
        private final Map<Integer, List<Part>> byRowGroup = new HashMap<>();

        void add(Part part) {
            byRowGroup
                    .computeIfAbsent(part.rowGroup, rowGroup -> new ArrayList<>())
                    .add(part);
        }

        private List<Part> partsOf(RowGroupBounds rowGroup) {
            return byRowGroup.getOrDefault(rowGroup.index(), List.of()).stream()
                    .filter(part -> best.hasRoomFor(part.best))
                    .sorted(Comparator.comparingLong(Part::start))
                    .toList();
        }

        @Override
        public boolean admits(RowGroupBounds rowGroup) {
            return byRowGroup.containsKey(rowGroup.index());
        }

        @Override
        public @Nullable RowRanges rowsToRead(RowGroupBounds rowGroup) throws IOException {
            RowRanges.Builder rows = new RowRanges.Builder();
            for (Part part : partsOf(rowGroup)) {
                if (part.whole) {
                    return divide(part, rowGroup.pages(order.get(0).column().path())) ? RowRanges.NONE : null;
                }
                rows.add(part.start, part.end);
            }
            return rows.build();
        }

        /** Ranks the pages of a row group for later rounds, unless their bounds are no help. Returns whether it did. */
        private boolean divide(Part rowGroup, List<ValueBounds> pages) {
            if (pages.size() < 2 || pages.stream().allMatch(page -> order.get(0).best(page) == null)) {
                return false;
            }
            long start = 0;
            for (ValueBounds page : pages) {
                List<@Nullable ColumnVector> keys = new ArrayList<>(rowGroup.best.keys());
                keys.set(0, order.get(0).best(page));
                Rank rank = new Rank(keys, rowGroup.best.file(), rowGroup.best.row() + start);
                BestFirstSearch.this.add(new Part(rank, rowGroup.rowGroup, start, start + page.rowCount(), false));
                start += page.rowCount();
            }
            return true;
        }
    }
}
