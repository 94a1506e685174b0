package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.encoding.decode.ArrayType;
import dev.inlay.encoding.decode.Buffer;
import dev.inlay.encoding.decode.ScratchBuffers;
import dev.inlay.reader.column.RowSelection;
import dev.inlay.vector.Bitmaps;
import java.util.ArrayList;
import java.util.List;

/** What a thread needs while it makes one batch, and no longer: the selected rows, and buffers for interim results. */
final class BatchWorkspace {
    final ScratchBuffers scratch;
    final RowSelection selection;

    /** For the columns that are tested but not returned. Its account is the whole workspace's. */
    final BatchMemory filterMemory;

    private final Buffer<int[]> survivors;
    private final List<Buffer<long[]>> bitmaps = new ArrayList<>();

    BatchWorkspace(MemoryBudget.Account memory) {
        this.scratch = new ScratchBuffers(memory);
        this.selection = new RowSelection(memory);
        this.filterMemory = new BatchMemory(memory);
        this.survivors = new Buffer<>(ArrayType.INTS, memory);
    }

    /** Room for {@link Bitmaps#positions} to list positions in the selection. */
    int[] survivors() {
        return survivors.reserve(selection.count() + 3L);
    }

    /** The {@link #survivors()}, set to the {@code count} positions from {@code first} on. */
    int[] listSurvivors(int first, int count) {
        int[] positions = survivors();
        for (int i = 0; i < count; i++) {
            positions[i] = first + i;
        }
        return positions;
    }

    /** A bitmap over the selection; each depth of a filter's tree has its own. */
    long[] bitmap(int depth) {
        while (bitmaps.size() <= depth) {
            bitmaps.add(new Buffer<>(ArrayType.LONGS, filterMemory.account));
        }
        return bitmaps.get(depth).reserve(Bitmaps.words(selection.count()));
    }
}
