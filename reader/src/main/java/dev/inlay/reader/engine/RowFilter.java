package dev.inlay.reader.engine;

import dev.inlay.encoding.decode.Lane;
import dev.inlay.reader.column.FieldLevels;
import dev.inlay.reader.column.LeafBuffer;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.predicate.ValueTest;
import dev.inlay.vector.Bitmaps;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Narrows a window to the rows that match. The parts of the top-level AND go one by one, cheapest and strictest first,
 * and each decodes its columns only for the rows that are left. A column stays decoded, and sheds rows as they fail.
 */
final class RowFilter {
    private final FileScan file;
    private final SegmentColumns leaves;
    private final Conjunct[] order;

    RowFilter(FileScan file, SegmentColumns leaves, List<Conjunct> conjuncts) {
        this.file = file;
        this.leaves = leaves;
        this.order = conjuncts.toArray(new Conjunct[0]);
    }

    void apply(Workspace window) throws IOException {
        reorder();
        for (int i = 0; i < order.length && window.selection.count() > 0; i++) {
            for (int leaf : order[i].leaves) {
                leaves.load(leaf, window);
            }
            int tested = window.selection.count();
            long[] matches = evaluate(order[i].predicate, window, 0);
            int passed = Bitmaps.count(matches, 0, tested);
            order[i].observe(tested, passed);
            if (passed < tested) {
                Bitmaps.positions(matches, tested, window.survivors());
                narrow(window, passed, i + 1);
            }
        }
    }

    /** Keeps {@code count} of the matching rows, after leaving out {@code skip}. */
    void slice(Workspace window, int skip, int count) {
        int[] survivors = window.survivors();
        for (int i = 0; i < count; i++) {
            survivors[i] = skip + i;
        }
        narrow(window, count, order.length);
    }

    /** An insertion sort, since the order seldom changes and the ranks may move meanwhile. */
    private void reorder() {
        for (int i = 1; i < order.length; i++) {
            Conjunct moved = order[i];
            int at = i;
            for (; at > 0 && order[at - 1].rank() > moved.rank(); at--) {
                order[at] = order[at - 1];
            }
            order[at] = moved;
        }
    }

    private void narrow(Workspace window, int count, int nextConjunct) {
        int[] survivors = window.survivors();
        for (int i = 0; count > 0 && i < leaves.loadedCount(); i++) {
            int leaf = leaves.loaded(i);
            if (leaves.isReturned(leaf) || isTested(leaf, nextConjunct)) {
                leaves.buffer(leaf).keep(survivors, count, window.scratch);
            }
        }
        window.selection.narrow(survivors, count);
    }

    private boolean isTested(int leaf, int fromConjunct) {
        for (int i = fromConjunct; i < order.length; i++) {
            if (Arrays.binarySearch(order[i].leaves, leaf) >= 0) {
                return true;
            }
        }
        return false;
    }

    /** Bits past the selection's count mean nothing. */
    private long[] evaluate(Predicate predicate, Workspace window, int depth) {
        int count = window.selection.count();
        int words = Bitmaps.words(count);
        long[] matches = window.bitmap(depth);
        if (predicate instanceof ValueTest test) {
            leaves.buffer(file.leafOf(test.column())).test(test, count, matches);
        } else if (predicate instanceof Predicate.NullTest test) {
            LeafBuffer<?> leaf = leaves.buffer(file.leafOf(test.column()));
            FieldLevels field = FieldLevels.of(test.column(), test.depth());
            long[] validity = leaf.validity(field, count, window.filterMemory.buffer(Lane.LONGS));
            for (int i = 0; i < words; i++) {
                matches[i] = (validity == null ? -1L : validity[i]) ^ (test.isNull() ? -1L : 0L);
            }
        } else {
            boolean all = predicate instanceof Predicate.And;
            Arrays.fill(matches, 0, words, all ? -1L : 0L);
            for (Predicate part : predicate.parts()) {
                long[] partial = evaluate(part, window, depth + 1);
                for (int i = 0; i < words; i++) {
                    matches[i] = all ? matches[i] & partial[i] : matches[i] | partial[i];
                }
            }
        }
        return matches;
    }
}
