package dev.inlay.reader.engine;

import dev.inlay.encoding.decode.ArrayType;
import dev.inlay.reader.column.FieldLevels;
import dev.inlay.reader.column.LeafBuffer;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.predicate.RowNumberTest;
import dev.inlay.reader.predicate.ValueTest;
import dev.inlay.vector.Bitmaps;
import java.io.IOException;
import java.util.Arrays;

/**
 * Narrows a selection to the rows that match. The parts of the top-level AND go one by one, cheapest and strictest first,
 * and each decodes its columns only for the rows that are left. A column stays decoded, and sheds rows as they fail.
 */
final class RowFilter {
    private final RowGroupScan rowGroup;
    private final FileScan file;
    private final long firstRow;
    private final SegmentColumns columns;
    private final Conjunct[] order;

    RowFilter(RowGroupScan rowGroup, SegmentColumns columns) {
        this.rowGroup = rowGroup;
        this.file = rowGroup.file;
        this.firstRow = file.firstRow(rowGroup.rowGroup);
        this.columns = columns;
        this.order = rowGroup.conjuncts.toArray(new Conjunct[0]);
    }

    /** Leaves out the rows that the source skips. This goes first, while the selection is a run and nothing is decoded. */
    void dropSkipped(BatchWorkspace workspace) {
        if (rowGroup.skipsRows) {
            int rows = workspace.selection.count();
            long[] kept = workspace.bitmap(0);
            file.skipped.toBitmap(firstRow + workspace.selection.first(), rows, kept);
            for (int i = 0; i < Bitmaps.words(rows); i++) {
                kept[i] = ~kept[i];
            }
            keep(workspace, kept, 0);
        }
    }

    void apply(BatchWorkspace workspace) throws IOException {
        reorder();
        for (int i = 0; i < order.length && workspace.selection.count() > 0; i++) {
            for (int leaf : order[i].leaves) {
                columns.load(leaf, workspace, true);
            }
            int tested = workspace.selection.count();
            keep(workspace, evaluate(order[i].predicate, workspace, 0), i + 1);
            order[i].observe(tested, workspace.selection.count());
        }
    }

    private void keep(BatchWorkspace workspace, long[] matches, int nextConjunct) {
        int tested = workspace.selection.count();
        int passed = Bitmaps.count(matches, 0, tested);
        if (passed < tested) {
            Bitmaps.positions(matches, tested, workspace.survivors());
            narrow(workspace, passed, nextConjunct);
        }
    }

    /** Keeps {@code count} of the matching rows, after leaving out {@code skip}. */
    void slice(BatchWorkspace workspace, int skip, int count) {
        if (count < workspace.selection.count()) {
            workspace.listSurvivors(skip, count);
            narrow(workspace, count, order.length);
        }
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

    private void narrow(BatchWorkspace workspace, int count, int nextConjunct) {
        int[] survivors = workspace.survivors();
        for (int i = 0; count > 0 && i < columns.loadedCount(); i++) {
            int leaf = columns.loaded(i);
            if (columns.isReturned(leaf) || isTested(leaf, nextConjunct)) {
                columns.buffer(leaf).keep(survivors, count, workspace.scratch);
            }
        }
        workspace.selection.narrow(survivors, count);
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
    private long[] evaluate(Predicate predicate, BatchWorkspace workspace, int depth) {
        int count = workspace.selection.count();
        int words = Bitmaps.words(count);
        long[] matches = workspace.bitmap(depth);
        if (predicate instanceof ValueTest test) {
            columns.buffer(file.leafOf(test.column())).test(test, count, matches);
        } else if (predicate instanceof RowNumberTest test) {
            test.test(
                    workspace.selection.rowNumbers(firstRow, workspace.filterMemory.buffer(ArrayType.LONGS)), matches);
        } else if (predicate instanceof Predicate.NullTest test) {
            LeafBuffer<?> leaf = columns.buffer(file.leafOf(test.column()));
            FieldLevels field = FieldLevels.of(test.column(), test.depth());
            long[] validity = leaf.validity(field, count, workspace.filterMemory.buffer(ArrayType.LONGS));
            for (int i = 0; i < words; i++) {
                matches[i] = (validity == null ? -1L : validity[i]) ^ (test.isNull() ? -1L : 0L);
            }
        } else {
            boolean all = ((Predicate.Compound) predicate).all();
            Arrays.fill(matches, 0, words, all ? -1L : 0L);
            for (Predicate part : predicate.parts()) {
                long[] partial = evaluate(part, workspace, depth + 1);
                for (int i = 0; i < words; i++) {
                    matches[i] = all ? matches[i] & partial[i] : matches[i] | partial[i];
                }
            }
        }
        return matches;
    }
}
