package dev.inlay.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes bitmaps such as {@link ColumnVector#validity()}, in which bit {@code i} is bit {@code i % 64} of word
 * {@code i / 64}. Positions are checked only against the length of the array.
 */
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
        long bits = value ? -1L : 0;
        if (from < to) {
            int first = from >>> 6;
            int last = (to - 1) >>> 6;
            bitmap[first] ^= (bitmap[first] ^ bits) & mask(from, to);
            if (first < last) {
                Arrays.fill(bitmap, first + 1, last, bits);
                bitmap[last] ^= (bitmap[last] ^ bits) & -1L >>> -to;
            }
        }
    }

    /** The first {@code size} bits that are set in both, where null has all set. It may be one of the two itself. */
    public static long @Nullable [] and(long @Nullable [] a, long @Nullable [] b, int size) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        long[] both = new long[words(size)];
        for (int word = 0; word < both.length; word++) {
            both[word] = a[word] & b[word];
        }
        return both;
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

    /** The 64 bits from {@code index} on. The word after the one that holds {@code index} must exist. */
    public static long wordAt(long[] bitmap, int index) {
        return bitmap[index >>> 6] >>> index | bitmap[(index >>> 6) + 1] << 1 << ~index;
    }

    /** Writes those of the {@code bits} that {@code selected} has set, from {@code size} on, and returns where they end. */
    public static int appendSelected(long[] bitmap, int size, long bits, long selected) {
        int count = Long.bitCount(selected);
        if (count > 0) {
            put(bitmap, size, count == 64 ? bits : ~compress(~bits & selected, selected), count);
        }
        return size + count;
    }

    /** Packs the {@code selected} positions of {@code bits} into the low bits. No other position may be set. */
    private static long compress(long bits, long selected) {
        long result = 0;
        for (; bits != 0; bits &= bits - 1) {
            result |= 1L << Long.bitCount(selected & ~bits & (bits - 1));
        }
        return result;
    }

    /** Copies {@code count} bits between two different bitmaps. */
    public static void copy(long[] source, int from, long[] target, int to, int count) {
        int end = to + count;
        while (to < end) {
            int step = Math.min(end - to, 64 - Math.max(from & 63, to & 63));
            put(target, to, source[from >>> 6] >>> from, step);
            from += step;
            to += step;
            // Once the target is at the start of a word, whole words go at once.
            for (; (to & 63) == 0 && end - to > 64; from += 64, to += 64) {
                target[to >>> 6] = wordAt(source, from);
            }
        }
    }

    /** The bits of the word that holds {@code from} which lie from there up to {@code to}. */
    public static long mask(int from, int to) {
        long fromOn = -1L << from;
        return to - (from & ~63) >= 64 ? fromOn : fromOn & ~(-1L << to);
    }
}
