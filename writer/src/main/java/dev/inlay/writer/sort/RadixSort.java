package dev.inlay.writer.sort;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * A stable sort by {@link RowKeys} of as many rows as fit in a cache. It holds eight bytes of each key at a time, and
 * loads the next eight only for rows that tie.
 */
final class RadixSort {
    private static final int MAX_BITS = 11;
    private static final int FEW = 32;

    /** With fewer rows, counting every digit costs more than ending with insertions. */
    private static final int ROWS_WORTH_ALL_DIGITS = 1 << 10;

    /** Rows whose keys are equal before byte {@code depth}. */
    private record Range(int from, int to, int depth) {}

    private final RowKeys[] keys;
    private final long[] words;
    private final int[] rows;
    private final long[] spareWords;
    private int[] spareRows = {};
    private final int[] counts = new int[(1 << MAX_BITS) + 1];
    private final Deque<Range> left = new ArrayDeque<>();

    private RadixSort(RowKeys[] keys, int[] rows) {
        this.keys = keys;
        this.rows = rows;
        this.words = new long[rows.length];
        this.spareWords = new long[rows.length];
    }

    /** The number by which a sort knows the row at this position of a chunk. */
    static int row(int chunk, int position) {
        return chunk << Intake.ROW_BITS | position;
    }

    static int chunkOf(int row) {
        return row >>> Intake.ROW_BITS;
    }

    static int positionOf(int row) {
        return row & (Intake.MAX_ROWS - 1);
    }

    /** Puts these {@linkplain #row rows} in order. There are keys for each chunk. */
    static void sort(RowKeys[] keys, int[] rows) {
        RadixSort sort = new RadixSort(keys, rows);
        sort.load(0, rows.length, 0);
        while (!sort.left.isEmpty()) {
            sort.split(sort.left.pop());
        }
    }

    private void load(int from, int to, int depth) {
        for (int i = from; i < to; ) {
            int chunk = chunkOf(rows[i]);
            RowKeys ofChunk = keys[chunk];
            for (; i < to && chunkOf(rows[i]) == chunk; i++) {
                words[i] = ofChunk.word(positionOf(rows[i]), depth);
            }
        }
        if (to - from > 1) {
            left.push(new Range(from, to, depth));
        }
    }

    /** Orders a range by some more bits, and notes what is still unsorted. */
    private void split(Range range) {
        int from = range.from();
        int to = range.to();
        if (to - from <= FEW) {
            sortFew(from, to, range.depth());
            return;
        } else if (isAscending(from, to)) {
            breakTies(from, to, range.depth());
            return;
        }
        long differing = 0;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            long signed = words[i] + Long.MIN_VALUE;
            differing |= words[i] ^ words[from];
            if (signed < min || signed > max) {
                min = Math.min(min, signed);
                max = Math.max(max, signed);
            }
        }
        // Only the distance from the least word counts, so small numbers of both signs have few bits too.
        int top = Long.SIZE - Long.numberOfLeadingZeros(max - min);
        int bottom = Long.numberOfTrailingZeros(differing);
        long least = min - Long.MIN_VALUE;
        if (top - bottom <= Integer.SIZE && to - from >= ROWS_WORTH_ALL_DIGITS) {
            sortByAllDigits(from, to, least, bottom, top - bottom);
            breakTies(from, to, range.depth());
            return;
        }
        int bits = Math.min(Math.min(top, MAX_BITS), Integer.SIZE - Integer.numberOfLeadingZeros(to - from) - 2);
        scatter(from, to, least, top - bits, (1 << bits) - 1);
        for (int bucket = 0, start = from; start < to; start = counts[bucket++]) {
            if (counts[bucket] - start > FEW) {
                left.push(new Range(start, counts[bucket], range.depth()));
            } else {
                sortFew(start, counts[bucket], range.depth());
            }
        }
    }

    private boolean isAscending(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (words[i - 1] + Long.MIN_VALUE > words[i] + Long.MIN_VALUE) {
                return false;
            }
        }
        return true;
    }

    /**
     * Sorts words that differ in so few bits that each fits in one long with its row, from the least significant digit.
     * Afterwards the words only tell which rows tie.
     */
    private void sortByAllDigits(int from, int to, long least, int bottom, int bits) {
        for (int i = from; i < to; i++) {
            words[i] = (words[i] - least) >>> bottom << Integer.SIZE | rows[i];
        }
        int passes = (bits + MAX_BITS - 1) / MAX_BITS;
        int digitBits = (bits + passes - 1) / passes;
        int mask = (1 << digitBits) - 1;
        long[] source = words;
        long[] target = spareWords;
        for (int pass = 0; pass < passes; pass++) {
            int shift = Integer.SIZE + pass * digitBits;
            findStarts(source, from, to, 0, shift, mask);
            for (int i = from; i < to; i++) {
                target[counts[(int) (source[i] >>> shift) & mask]++] = source[i];
            }
            long[] sorted = target;
            target = source;
            source = sorted;
        }
        for (int i = from; i < to; i++) {
            rows[i] = (int) source[i];
            words[i] = source[i] >>> Integer.SIZE;
        }
    }

    /** Puts the start of each digit's bucket in {@code counts}. */
    private void findStarts(long[] source, int from, int to, long least, int shift, int mask) {
        Arrays.fill(counts, 0, mask + 2, 0);
        for (int i = from; i < to; i++) {
            counts[((int) ((source[i] - least) >>> shift) & mask) + 1]++;
        }
        counts[0] = from;
        for (int bucket = 0; bucket < mask; bucket++) {
            counts[bucket + 1] += counts[bucket];
        }
    }

    /** Leaves the end of each bucket in {@code counts}. */
    private void scatter(int from, int to, long least, int shift, int mask) {
        spareRows = spareRows.length == 0 ? new int[rows.length] : spareRows;
        findStarts(words, from, to, least, shift, mask);
        for (int i = from; i < to; i++) {
            int target = counts[(int) ((words[i] - least) >>> shift) & mask]++;
            spareWords[target] = words[i];
            spareRows[target] = rows[i];
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareRows, from, rows, from, to - from);
    }

    private void sortFew(int from, int to, int depth) {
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
        breakTies(from, to, depth);
    }

    /** Goes on to the next word of the rows whose words are equal. */
    private void breakTies(int from, int to, int depth) {
        int next = depth + Long.BYTES;
        if (keys[0].allEndBy(next)) {
            return;
        }
        for (int start = from, end = from + 1; end <= to; end++) {
            if (end == to || words[end] != words[start]) {
                // No key begins another, so if one of the tied keys has ended, they all have.
                if (end - start > 1 && keys[chunkOf(rows[start])].length(positionOf(rows[start])) > next) {
                    load(start, end, next);
                }
                start = end;
            }
        }
    }
}
