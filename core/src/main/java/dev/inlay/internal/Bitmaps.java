package dev.inlay.internal;

/** Bitmaps as {@code long[]}: bit {@code i} is bit {@code i % 64} of word {@code i / 64}. */
public final class Bitmaps {
    private Bitmaps() {}

    /** The words that hold {@code bits} bits. */
    public static int words(int bits) {
        return (bits + 63) >>> 6;
    }

    public static boolean get(long[] bitmap, int index) {
        return (bitmap[index >>> 6] & (1L << index)) != 0;
    }

    public static void set(long[] bitmap, int index) {
        bitmap[index >>> 6] |= 1L << index;
    }

    public static void clear(long[] bitmap, int index) {
        bitmap[index >>> 6] &= ~(1L << index);
    }

    /** Sets or clears the bits from {@code from} up to {@code to}. */
    public static void fill(long[] bitmap, int from, int to, boolean value) {
        for (int at = from; at < to; at = (at | 63) + 1) {
            long mask = mask(at, to);
            bitmap[at >>> 6] = value ? bitmap[at >>> 6] | mask : bitmap[at >>> 6] & ~mask;
        }
    }

    /** How many bits are set from {@code from} up to {@code to}. */
    public static int count(long[] bitmap, int from, int to) {
        if (from >= to) {
            return 0;
        }
        int last = (to - 1) >>> 6;
        int count = -Long.bitCount(bitmap[from >>> 6] & ~(-1L << from));
        for (int word = from >>> 6; word < last; word++) {
            count += Long.bitCount(bitmap[word]);
        }
        return count + Long.bitCount(bitmap[last] << -to);
    }

    /**
     * Lists the set bits among the first {@code size} into {@code positions}, and returns how many there are. It writes
     * four at a time, which spares most mispredicted branches, so the array needs room for three more.
     */
    public static int positions(long[] bitmap, int size, int[] positions) {
        int count = 0;
        for (int at = 0; at < size; at += 64) {
            long word = bitmap[at >>> 6] & mask(at, size);
            int next = count;
            count += Long.bitCount(word);
            for (; next < count; next += 4) {
                positions[next] = at + Long.numberOfTrailingZeros(word);
                word &= word - 1;
                positions[next + 1] = at + Long.numberOfTrailingZeros(word);
                word &= word - 1;
                positions[next + 2] = at + Long.numberOfTrailingZeros(word);
                word &= word - 1;
                positions[next + 3] = at + Long.numberOfTrailingZeros(word);
                word &= word - 1;
            }
        }
        return count;
    }

    /** Overwrites the {@code count} bits, 1 to 64, from {@code index} with the low bits of {@code bits}. */
    public static void put(long[] bitmap, int index, long bits, int count) {
        long mask = -1L >>> -count;
        int word = index >>> 6;
        bitmap[word] = (bitmap[word] & ~(mask << index)) | ((bits & mask) << index);
        if ((index & 63) + count > 64) {
            bitmap[word + 1] = (bitmap[word + 1] & ~(mask >>> -index)) | ((bits & mask) >>> -index);
        }
    }

    /** Copies {@code count} bits between two different bitmaps. */
    public static void copy(long[] source, int from, long[] target, int to, int count) {
        int done = 0;
        while (done < count) {
            int at = from + done;
            int step = Math.min(count - done, 64 - (at & 63));
            put(target, to + done, source[at >>> 6] >>> at, step);
            done += step;
        }
    }

    /** The bits of the word that holds {@code from} which lie from there up to {@code to}. */
    private static long mask(int from, int to) {
        long fromOn = -1L << from;
        return to - (from & ~63) >= 64 ? fromOn : fromOn & ~(-1L << to);
    }
}
