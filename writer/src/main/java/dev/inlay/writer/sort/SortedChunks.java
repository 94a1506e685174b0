package dev.inlay.writer.sort;

import dev.inlay.concurrent.Workers;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSink.Delivery;
import dev.inlay.vector.Gather;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Chunks of rows that are each in order, and their merge on many threads. A sample of the keys divides the result into
 * ranges of about equal size. A range has one slice of each chunk, and is small enough to be sorted in cache.
 *
 * <p>Equal keys are ordered by chunk and position, which keeps the sort stable and the ranges even.
 */
final class SortedChunks {
    /** Keeps every row's {@linkplain RadixSort#row number} within an int. */
    static final int MAX_CHUNKS = 1 << (30 - Intake.ROW_BITS);

    /**
     * A place between two rows of the result.
     *
     * @param row the sampled row that follows it, or -1 for the start and the end
     * @param samples for each chunk, how many of its sampled rows come before it
     */
    @SuppressWarnings("ArrayRecordComponent") // Cuts are never compared.
    private record Cut(int row, int[] samples) {}

    private final List<Batch> chunks = new ArrayList<>();
    private final List<RowKeys> keys = new ArrayList<>();

    void add(Batch chunk, RowKeys ofChunk) {
        chunks.add(chunk);
        keys.add(ofChunk);
    }

    int size() {
        return chunks.size();
    }

    void clear() {
        chunks.clear();
        keys.clear();
    }

    /** Passes on all rows in order, in ranges of about {@code rangeRows} that are batches of at most {@code batchRows}. */
    void merge(int rangeRows, int batchRows, Deliveries deliveries, BatchSink sink) throws IOException {
        if (chunks.size() == 1 && chunks.get(0).rowCount() <= batchRows) {
            sink.accept(chunks.get(0));
            return;
        }
        // Each chunk can add less than a stride to a range, beyond the rows that its samples stand for.
        int stride = Math.max(1, rangeRows / Math.max(2, chunks.size()));
        RowKeys[] all = keys.toArray(new RowKeys[0]);
        int[] sample = sample(stride);
        RadixSort.sort(all, sample);
        int[] seen = new int[all.length];
        Cut start = new Cut(-1, seen.clone());
        for (int at = 0; at < sample.length; ) {
            for (int end = Math.min(sample.length, at + rangeRows / stride); at < end; at++) {
                seen[RadixSort.chunkOf(sample[at])]++;
            }
            Cut from = start;
            Cut to = new Cut(at < sample.length ? sample[at] : -1, seen.clone());
            deliveries.add(
                    workers -> prepare(
                            positions(all, from, stride), positions(all, to, stride), all, batchRows, workers, sink),
                    at == sample.length);
            start = to;
        }
    }

    private int[] sample(int stride) {
        int[] rows = new int
                [chunks.stream()
                        .mapToInt(chunk -> (chunk.rowCount() - 1) / stride + 1)
                        .sum()];
        for (int chunk = 0, count = 0; chunk < chunks.size(); chunk++) {
            for (int position = 0; position < chunks.get(chunk).rowCount(); position += stride) {
                rows[count++] = RadixSort.row(chunk, position);
            }
        }
        return rows;
    }

    /** The rows of a slice of each chunk, in order. */
    private static int[] sorted(RowKeys[] all, int[] starts, int[] ends) {
        int count = Arrays.stream(ends).sum() - Arrays.stream(starts).sum();
        int[] rows = new int[count];
        for (int chunk = 0, at = 0; chunk < all.length; chunk++) {
            for (int row = RadixSort.row(chunk, starts[chunk]), end = at + ends[chunk] - starts[chunk]; at < end; ) {
                rows[at++] = row++;
            }
        }
        RadixSort.sort(all, rows);
        return rows;
    }

    private int[] positions(RowKeys[] all, Cut cut, int stride) {
        return IntStream.range(0, all.length)
                .map(chunk -> position(all, chunk, cut, stride))
                .toArray();
    }

    /** How many rows of a chunk come before the cut, which lies between two of the chunk's sampled rows. */
    private int position(RowKeys[] all, int chunk, Cut cut, int stride) {
        int high = Math.min(cut.samples()[chunk] * stride, chunks.get(chunk).rowCount());
        int cutChunk = RadixSort.chunkOf(cut.row());
        if (cut.row() < 0 || chunk == cutChunk) {
            return high;
        }
        for (int low = Math.max(0, (cut.samples()[chunk] - 1) * stride + 1); low < high; ) {
            int middle = (low + high) >>> 1;
            int order = all[chunk].compare(middle, all[cutChunk], RadixSort.positionOf(cut.row()));
            if (order < 0 || (order == 0 && chunk < cutChunk)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return high;
    }

    private Delivery prepare(int[] starts, int[] ends, RowKeys[] all, int batchRows, Workers workers, BatchSink sink)
            throws IOException {
        int[] order = sorted(all, starts, ends);
        List<Delivery> batches = new ArrayList<>();
        int[] next = starts.clone();
        for (int from = 0, to, left = (order.length - 1) / batchRows + 1; left > 0; from = to, left--) {
            to = from + (order.length - from) / left;
            batches.add(sink.prepare(gather(order, from, to, next).from(chunks, workers)));
        }
        return () -> {
            for (Delivery batch : batches) {
                batch.run();
            }
        };
    }

    /** A part of the order is again a slice of each chunk. Those begin at {@code next}, which moves to their ends. */
    private static Gather gather(int[] order, int from, int to, int[] next) {
        int[] starts = next.clone();
        for (int i = from; i < to; i++) {
            next[RadixSort.chunkOf(order[i])]++;
        }
        int[] shifts = new int[next.length];
        for (int chunk = 0, before = 0; chunk < next.length; before += next[chunk] - starts[chunk], chunk++) {
            shifts[chunk] = before - starts[chunk];
        }
        int[] places = new int[to - from];
        for (int i = from; i < to; i++) {
            places[shifts[RadixSort.chunkOf(order[i])] + RadixSort.positionOf(order[i])] = i - from;
        }
        return Gather.ofRanges(starts, next, places);
    }
}
