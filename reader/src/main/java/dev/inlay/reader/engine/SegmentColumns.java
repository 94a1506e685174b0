package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.encoding.decode.Scratch;
import dev.inlay.reader.column.ColumnReader;
import dev.inlay.reader.column.LeafBuffer;
import dev.inlay.reader.column.RowSelection;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A segment's column readers, and what they have decoded for the batch in the making. Nothing is read until asked for. */
final class SegmentColumns implements AutoCloseable {
    private final ScanRun run;
    private final RowGroupScan rowGroup;
    private final long start;
    private final long end;
    private final int returned;
    private final MemoryBudget.Account memory;
    private final @Nullable ColumnReader<?>[] readers;
    private final LeafBuffer<?>[] buffers;
    private final int[] loaded;
    private int loadedCount;
    private @Nullable BatchMemory batch;

    /** For the rows from {@code start} up to {@code end}. */
    SegmentColumns(ScanRun run, RowGroupScan rowGroup, long start, long end) {
        this.run = run;
        this.rowGroup = rowGroup;
        this.start = start;
        this.end = end;
        this.returned = rowGroup.file.projection.columns().size();
        this.memory = run.memory.part();
        int count = rowGroup.file.columns.size();
        this.readers = new ColumnReader<?>[count];
        this.buffers = new LeafBuffer<?>[count];
        this.loaded = new int[count];
    }

    /** Starts on a batch whose vectors will live in {@code into}. */
    void begin(BatchMemory into) {
        batch = into;
        loadedCount = 0;
        Arrays.fill(buffers, null);
    }

    boolean isReturned(int leaf) {
        return leaf < returned;
    }

    int loadedCount() {
        return loadedCount;
    }

    int loaded(int index) {
        return loaded[index];
    }

    LeafBuffer<?> buffer(int leaf) {
        return buffers[leaf];
    }

    /** Decodes the window's selected rows of a filter's leaf, unless that has been done. */
    void load(int leaf, Workspace window) throws IOException {
        load(leaf, window, true);
    }

    private void load(int leaf, Workspace window, boolean tested) throws IOException {
        if (buffers[leaf] == null) {
            prepare(leaf, window, tested);
            read(leaf, window.selection, window.scratch);
        }
    }

    /** Decodes the returned columns that no filter has, on several threads if {@code shareOut}, and makes the vectors. */
    List<ColumnVector> finish(Workspace window, boolean shareOut) throws IOException {
        if (shareOut) {
            loadInParallel(window);
        }
        for (int leaf = 0; leaf < returned; leaf++) {
            load(leaf, window, false);
        }
        VectorPlan.Parts parts = new VectorPlan.Parts(buffers, rowGroup.file.constants, Objects.requireNonNull(batch));
        return rowGroup.file.projection.build(parts, window.selection.count());
    }

    /** The largest go first, so that the threads finish together. */
    private void loadInParallel(Workspace window) throws IOException {
        List<Integer> unread = new ArrayList<>();
        for (int leaf = 0; leaf < returned; leaf++) {
            if (buffers[leaf] == null) {
                prepare(leaf, window, false);
                unread.add(leaf);
            }
        }
        unread.sort(Comparator.comparingLong(
                leaf -> -rowGroup.chunk(leaf).metadata().uncompressedSize()));
        run.settings.workers.forEach(unread.size(), index -> {
            Workspace own = run.takeWindow(window.selection.count());
            try {
                read(unread.get(index), window.selection, own.scratch);
            } finally {
                run.give(own);
            }
        });
    }

    private void prepare(int leaf, Workspace window, boolean tested) {
        ColumnReader<?> reader = readers[leaf];
        if (reader == null) {
            reader = ColumnReader.of(rowGroup.chunk(leaf), start, end, memory);
            readers[leaf] = reader;
        }
        buffers[leaf] = (isReturned(leaf) ? Objects.requireNonNull(batch) : window.filterMemory).leaf(reader.lane());
        buffers[leaf].expectTest(tested);
        loaded[loadedCount++] = leaf;
    }

    @SuppressWarnings("unchecked") // The buffer was taken for the reader's lane.
    private <A> void read(int leaf, RowSelection selection, Scratch scratch) throws IOException {
        ((ColumnReader<A>) Objects.requireNonNull(readers[leaf]))
                .read(selection, (LeafBuffer<A>) buffers[leaf], scratch);
    }

    @Override
    public void close() {
        for (ColumnReader<?> reader : readers) {
            if (reader != null) {
                reader.close();
            }
        }
        memory.close();
    }
}
