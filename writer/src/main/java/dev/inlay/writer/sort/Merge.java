package dev.inlay.writer.sort;

import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.Gather;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** Merges sorted runs of a spill file, holding one block of each. Of equal rows, the earlier run's come first. */
final class Merge {
    private static final int BATCH_ROWS = 1 << 13;

    private final SpillFile spill;
    private final Function<Batch, RowKeys> encoder;
    private final List<Iterator<SpillFile.Block>> unread = new ArrayList<>();
    private final List<Batch> blocks = new ArrayList<>();
    private final RowKeys[] keys;

    /** For each run: its next row, and the first word of that row's key. */
    private final int[] next;

    private final long[] words;

    /** The runs that have rows left, as a binary heap. */
    private final int[] heap;

    private int size;

    Merge(SpillFile spill, List<List<SpillFile.Block>> runs, Function<Batch, RowKeys> encoder) throws IOException {
        this.spill = spill;
        this.encoder = encoder;
        this.size = runs.size();
        this.keys = new RowKeys[size];
        this.next = new int[size];
        this.words = new long[size];
        this.heap = new int[size];
        for (int run = 0; run < size; run++) {
            unread.add(runs.get(run).iterator());
            blocks.add(load(run));
            heap[run] = run;
        }
        for (int slot = size / 2; slot >= 0; slot--) {
            sink(slot);
        }
    }

    private Batch load(int run) throws IOException {
        Batch block = spill.read(unread.get(run).next());
        keys[run] = encoder.apply(block);
        next[run] = 0;
        words[run] = keys[run].word(0, 0);
        return block;
    }

    /** Passes on all rows, in batches of up to {@code maxRows}. */
    void into(BatchSink sink, int maxRows, Deliveries deliveries) throws IOException {
        int[] sources = new int[Math.min(maxRows, BATCH_ROWS)];
        int[] rows = new int[sources.length];
        for (int count = 0; size > 0; ) {
            int run = heap[0];
            sources[count] = run;
            rows[count++] = next[run]++;
            boolean spent = next[run] == blocks.get(run).rowCount();
            if (spent || count == rows.length) {
                Gather gather = Gather.of(Arrays.copyOf(sources, count), Arrays.copyOf(rows, count), count);
                List<Batch> current = List.copyOf(blocks);
                deliveries.add(workers -> sink.prepare(gather.from(current, workers)), false);
                count = 0;
            }
            if (!spent) {
                words[run] = keys[run].word(next[run], 0);
            } else if (unread.get(run).hasNext()) {
                blocks.set(run, load(run));
            } else {
                heap[0] = heap[--size];
            }
            sink(0);
        }
        deliveries.finish();
    }

    private void sink(int from) {
        int run = heap[from];
        int slot = from;
        for (int child = 2 * slot + 1; child < size; slot = child, child = 2 * slot + 1) {
            child += child + 1 < size && precedes(heap[child + 1], heap[child]) ? 1 : 0;
            if (!precedes(heap[child], run)) {
                break;
            }
            heap[slot] = heap[child];
        }
        heap[slot] = run;
    }

    private boolean precedes(int a, int b) {
        int order = Long.compareUnsigned(words[a], words[b]);
        order = order != 0 ? order : keys[a].compare(next[a], keys[b], next[b]);
        return order != 0 ? order < 0 : a < b;
    }
}
