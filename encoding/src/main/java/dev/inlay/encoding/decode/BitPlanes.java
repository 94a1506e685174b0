package dev.inlay.encoding.decode;

import dev.inlay.MemoryBudget;
import dev.inlay.vector.Bitmaps;
import java.util.Arrays;

/**
 * A run of levels as one bitmap for each of their bits. Sixty-four levels are then compared with a constant in as many
 * operations as a level has bits.
 */
public final class BitPlanes {
    /** How many levels are split into planes at a time. */
    private static final int STEP = 2048;

    private static final long[][] NO_PLANES = {};
    private static final long[] NO_WORDS = {};

    private final MemoryBudget.Account memory;
    private long[][] planes = NO_PLANES;
    private long[] packed = NO_WORDS;
    private long[] extracted = NO_WORDS;
    private int max;
    private int width;
    private int size;

    public BitPlanes(MemoryBudget.Account memory) {
        this.memory = memory;
    }

    /** Starts afresh, on levels from 0 to {@code max}. */
    public void reset(int max) {
        this.max = max;
        this.width = HybridDecoder.widthFor(max);
        this.size = 0;
        if (planes.length < width) {
            int old = planes.length;
            planes = Arrays.copyOf(planes, width);
            Arrays.fill(planes, old, width, NO_WORDS);
        }
    }

    public int size() {
        return size;
    }

    /** Bit {@code i} is set if level {@code 64 * word + i} is at least {@code level}. Bits past the end mean nothing. */
    public long atLeast(int level, int word) {
        if (level >>> width != 0) {
            return 0;
        }
        long result = -1;
        for (int bit = 0; bit < width; bit++) {
            result = (level >>> bit & 1) != 0 ? result & planes[bit][word] : result | planes[bit][word];
        }
        return result;
    }

    /** Appends a decoder's next {@code count} levels, and returns how many of them are the highest level. */
    public int add(HybridDecoder decoder, int count) {
        int from = grow(count);
        if (decoder.skipIfAll(max, count)) {
            for (int bit = 0; bit < width; bit++) {
                Bitmaps.fill(planes[bit], from, size, (max >>> bit & 1) != 0);
            }
            return count;
        } else if (width == 1) {
            return decoder.readBits(planes[0], from, count);
        }
        for (int at = from; at < size; at += STEP) {
            int step = Math.min(size - at, STEP);
            packed = ArrayType.LONGS.ensure(packed, 0, (long) width * Bitmaps.words(step) + 1, memory);
            extracted = ArrayType.LONGS.ensure(extracted, 0, Bitmaps.words(step), memory);
            decoder.readPacked(packed, 0, step);
            for (int bit = 0; bit < width; bit++) {
                BitStride.of(width).extract(packed, bit, Bitmaps.words(step), extracted);
                Bitmaps.copy(extracted, 0, planes[bit], at, step);
            }
        }
        if (countAtLeast(max + 1, from) > 0) {
            throw decoder.outOfRange();
        }
        return countAtLeast(max, from);
    }

    /** Appends {@code count} of another's levels, which have the same maximum. */
    public void add(BitPlanes source, int from, int count) {
        int to = grow(count);
        for (int bit = 0; bit < width; bit++) {
            Bitmaps.copy(source.planes[bit], from, planes[bit], to, count);
        }
    }

    /** Drops the levels whose bit in {@code wanted} is clear. */
    public void keep(long[] wanted) {
        for (int bit = 0; bit < width; bit++) {
            int kept = 0;
            for (int word = 0; word < Bitmaps.words(size); word++) {
                kept = Bitmaps.appendSelected(planes[bit], kept, planes[bit][word], wanted[word]);
            }
        }
        size = Bitmaps.count(wanted, 0, size);
    }

    private int countAtLeast(int level, int from) {
        int count = 0;
        for (int at = from; level >>> width == 0 && at < size; at = (at | 63) + 1) {
            count += Long.bitCount(atLeast(level, at >>> 6) & Bitmaps.mask(at, size));
        }
        return count;
    }

    /** Makes room for {@code count} more levels, and returns where they start. */
    private int grow(int count) {
        int from = size;
        // Loops step past the end by up to a STEP, which must not overflow.
        size = BinaryArray.grownSize(0, (long) from + count + STEP) - STEP;
        for (int bit = 0; bit < width; bit++) {
            planes[bit] = ArrayType.LONGS.ensure(planes[bit], Bitmaps.words(from), Bitmaps.words(size), memory);
        }
        return from;
    }
}
