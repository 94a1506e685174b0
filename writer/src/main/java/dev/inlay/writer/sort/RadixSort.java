package dev.inlay.writer.sort;

import dev.inlay.concurrent.Workers;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * A stable sort by {@link RowKeys}, from the most significant bits that differ. It holds eight bytes of each key at a time,
 * and loads the next eight only for rows that tie.
 */
final class RadixSort {
    /** The memory that sorting takes for each row. */
    static final int ROW_BYTES = 2 * (Long.BYTES + Integer.BYTES);

    private static final int MAX_BITS = 11;
    private static final int FEW = 32;
    private static final int ROWS_WORTH_A_TASK = 1 << 14;

    /** Rows whose keys are equal before byte {@code depth}. */
    private record Range(int from, int to, int depth) {}

    private final RowKeys[] keys;
    private final long[] words;
    private final int[] rows;
    private final long[] spareWords;
    private final int[] spareRows;

    private RadixSort(List<RowKeys> keys, int count) {
        this.keys = keys.toArray(new RowKeys[0]);
        this.words = new long[count];
        this.rows = new int[count];
        this.spareWords = new long[count];
        this.spareRows = new int[count];
    }

    /** The rows in order, each as its batch's number above {@link Intake#ROW_BITS} bits of position. */
    static int[] order(List<RowKeys> keys, int[] sizes, Workers workers) throws IOException {
        int count = Arrays.stream(sizes).sum();
        RadixSort sort = new RadixSort(keys, count);
        for (int batch = 0, i = 0; batch < sizes.length; batch++) {
            RowKeys ofBatch = keys.get(batch);
            for (int row = 0; row < sizes[batch]; row++, i++) {
                sort.rows[i] = batch << Intake.ROW_BITS | row;
                sort.words[i] = ofBatch.word(row, 0);
            }
        }
        List<Range> tasks = new ArrayList<>();
        Deque<Range> large = new ArrayDeque<>(List.of(new Range(0, count, 0)));
        int taskRows = Math.max(ROWS_WORTH_A_TASK, count / workers.threads() / 2);
        int[] counts = new int[(1 << MAX_BITS) + 1];
        while (!large.isEmpty()) {
            Range range = large.pop();
            if (range.to() - range.from() > taskRows) {
                sort.split(range, counts, large);
            } else if (range.to() - range.from() > 1) {
                tasks.add(range);
            }
        }
        int stripes = Math.min(tasks.size(), 16 * workers.threads());
        workers.forEach(stripes, stripe -> {
            int[] ownCounts = new int[counts.length];
            Deque<Range> left = new ArrayDeque<>();
            for (int task = stripe; task < tasks.size(); task += stripes) {
                for (Range range = tasks.get(task); range != null; range = left.poll()) {
                    sort.split(range, ownCounts, left);
                }
            }
        });
        return sort.rows;
    }

    /** Orders a range by some more bits, and adds what is still unsorted to {@code left}. */
    private void split(Range range, int[] counts, Deque<Range> left) {
        int from = range.from();
        int to = range.to();
        long differing = 0;
        for (int i = from + 1; i < to; i++) {
            differing |= words[i] ^ words[from];
        }
        if (differing == 0) {
            breakTie(from, to, range.depth(), left);
            return;
        } else if (to - from <= FEW) {
            sortFew(from, to, range.depth(), left);
            return;
        }
        int top = Long.SIZE - Long.numberOfLeadingZeros(differing);
        int bits = Math.min(Math.min(top, MAX_BITS), Integer.SIZE - Integer.numberOfLeadingZeros(to - from) - 2);
        scatter(from, to, top - bits, (1 << bits) - 1, counts);
        for (int bucket = 0, start = from; start < to; start = counts[bucket++]) {
            if (counts[bucket] - start > FEW) {
                left.push(new Range(start, counts[bucket], range.depth()));
            } else {
                sortFew(start, counts[bucket], range.depth(), left);
            }
        }
    }

    /** Leaves the end of each bucket in {@code counts}. */
    private void scatter(int from, int to, int shift, int mask, int[] counts) {
        Arrays.fill(counts, 0, mask + 2, 0);
        for (int i = from; i < to; i++) {
            counts[((int) (words[i] >>> shift) & mask) + 1]++;
        }
        counts[0] = from;
        for (int bucket = 0; bucket < mask; bucket++) {
            counts[bucket + 1] += counts[bucket];
        }
        for (int i = from; i < to; i++) {
            int target = counts[(int) (words[i] >>> shift) & mask]++;
            spareWords[target] = words[i];
            spareRows[target] = rows[i];
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareRows, from, rows, from, to - from);
    }

    private void sortFew(int from, int to, int depth, Deque<Range> left) {
        for (int i = from + 1; i < to; i++) {
            long word = words[i];
            int row = rows[i];
            int at = i;
            for (; at > from && words[at - 1] + Long.MIN_VALUE > word + Long.MIN_VALUE; at--) {
                words[at] = words[at - 1];
                rows[at] = rows[at - 1];
            }
            words[at] = word;
            rows[at] = row;
        }
        for (int start = from, end = from + 1; end <= to; end++) {
            if (end == to || words[end] != words[start]) {
                if (end - start > 1) {
                    breakTie(start, end, depth, left);
                }
                start = end;
            }
        }
    }

    /** No key begins another, so if one of the tied keys has ended, they all have. */
    private void breakTie(int from, int to, int depth, Deque<Range> left) {
        int next = depth + Long.BYTES;
        if (keys[rows[from] >>> Intake.ROW_BITS].length(rows[from] & (Intake.MAX_ROWS - 1)) > next) {
            for (int i = from; i < to; i++) {
                words[i] = keys[rows[i] >>> Intake.ROW_BITS].word(rows[i] & (Intake.MAX_ROWS - 1), next);
            }
            left.push(new Range(from, to, next));
        }
    }
}
