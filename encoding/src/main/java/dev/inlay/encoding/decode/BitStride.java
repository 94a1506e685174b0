package dev.inlay.encoding.decode;

import dev.inlay.vector.Bitmaps;

/**
 * Takes one bit from each of many packed values. It masks out the others, and then closes the gaps in rounds: between
 * single bits first, then between pairs, fours, and so on.
 */
final class BitStride {
    private static final BitStride[] BY_WIDTH = new BitStride[33];

    private final int width;

    /** How many values are taken at once: the largest power of two that fits a word. */
    private final int values;

    // Where the wanted bits lie while they are in groups of so many.
    private final long ones;
    private final long twos;
    private final long fours;
    private final long eights;
    private final long sixteens;

    private BitStride(int width) {
        this.width = width;
        this.values = Math.min(16, Integer.highestOneBit(64 / width));
        this.ones = groupsOf(1);
        this.twos = groupsOf(2);
        this.fours = groupsOf(4);
        this.eights = groupsOf(8);
        this.sixteens = groupsOf(16);
    }

    /** For a width of 2 to 32. Threads may race to make one, which its final fields make safe. */
    static BitStride of(int width) {
        BitStride stride = BY_WIDTH[width];
        if (stride == null) {
            stride = new BitStride(width);
            BY_WIDTH[width] = stride;
        }
        return stride;
    }

    private long groupsOf(int size) {
        long mask = 0;
        for (int value = 0; value < values; value += size) {
            mask |= ~(-1L << Math.min(size, values)) << (value * width);
        }
        return mask;
    }

    /** What joins two groups of {@code size} bits; 0 if there are no two. */
    private int gap(int size) {
        return size < values ? size * (width - 1) : 0;
    }

    /**
     * Makes a bitmap of the given {@code bit} of {@code 64 * words} values. {@code packed} has room for that many, and
     * one word more.
     */
    void extract(long[] packed, int bit, int words, long[] out) {
        int one = gap(1);
        int two = gap(2);
        int four = gap(4);
        int eight = gap(8);
        long word = 0;
        for (int value = 0; value < 64 * words; value += values) {
            long bits = Bitmaps.wordAt(packed, value * width + bit) & ones;
            bits = (bits | bits >>> one) & twos;
            bits = (bits | bits >>> two) & fours;
            bits = (bits | bits >>> four) & eights;
            bits = (bits | bits >>> eight) & sixteens;
            word = word >>> values | bits << -values;
            out[value >>> 6] = word; // Right once the word's last values have been shifted in.
        }
    }
}
