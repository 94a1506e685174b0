package dev.inlay.encoding.decode;

import dev.inlay.MemoryBudget;
import dev.inlay.vector.Bitmaps;

/**
 * Ids of a small dictionary, kept packed and without the headers of their runs. One pass then unpacks them, looks them
 * up two at a time in a {@link PairTable}, and leaves the gaps for nulls, with no branch on a run or a null.
 */
public final class NarrowIds {
    /** A table has an entry for every pair of ids, and for wider ones would not stay in cache. */
    static final int MAX_WIDTH = 4;

    /** A lookup fills this many slots at a time, so its array needs room for as many more. */
    public static final int SLACK = 16;

    /** A whole number of ids of any width, with room above for a carry. */
    private static final int CHECKED_BITS = 60;

    private final Buffer<long[]> words;
    private int width;
    private int count;

    public NarrowIds(MemoryBudget.Account memory) {
        words = new Buffer<>(ArrayType.LONGS, memory);
    }

    public void clear() {
        count = 0;
    }

    public boolean isEmpty() {
        return count == 0;
    }

    public int width() {
        return width;
    }

    /** Whether {@code more} of the decoder's ids can follow those that are here. */
    public boolean accepts(HybridDecoder ids, int more) {
        return (count == 0 ? ids.width() > 0 && ids.width() <= MAX_WIDTH : ids.width() == width)
                && (long) count + more < Integer.MAX_VALUE / (2 * MAX_WIDTH);
    }

    /** Appends the decoder's next ids, which this {@link #accepts}. */
    public void add(HybridDecoder ids, int more) {
        width = ids.width();
        int from = count * width;
        // Loads reach up to two words past the last id.
        long[] packed = words.extend(Bitmaps.words(from), Bitmaps.words(more * width) + 2L);
        ids.readPacked(packed, from, more);
        if (ids.limit() < 1 << width && anyReaches(packed, from, from + more * width, ids.limit())) {
            throw ids.outOfRange();
        }
        count += more;
    }

    /** Adds to every other id what makes it carry into its neighbour's place if it is the limit or more. */
    private boolean anyReaches(long[] packed, int from, int to, int limit) {
        long ones = 0;
        for (int bit = 0; bit < CHECKED_BITS; bit += 2 * width) {
            ones |= 1L << bit;
        }
        long everyOther = ones * ((1 << width) - 1);
        long addend = ones * ((1 << width) - limit);
        long sums = 0;
        for (int bit = from; bit < to; bit += CHECKED_BITS) {
            long ids = Bitmaps.wordAt(packed, bit) & ~(-1L << Math.min(CHECKED_BITS, to - bit));
            sums |= ((ids & everyOther) + addend) | ((ids >>> width & everyOther) + addend);
        }
        return (sums & ones << width) != 0;
    }

    /** Fills the slots that are set in {@code validity}, one for each id, with their entries, and the others with null. */
    public <A> void lookUp(PairTable<A> table, long[] validity, int size, A out) {
        table.arrayType.lookUpPairs(table.firsts, table.seconds, words.array(), width, validity, size, out);
    }

    /** Moves the ids to an array. */
    public void drainTo(int[] ids) {
        long[] packed = words.array();
        for (int i = 0; i < count; i++) {
            ids[i] = (int) Bitmaps.wordAt(packed, i * width) & ((1 << width) - 1);
        }
        clear();
    }
}
