package dev.inlay.reader.predicate;

import java.util.Arrays;

/** A fixed set of longs, by open addressing. Sparse, so that most misses end at the first slot. */
final class KeyTable {
    private final long[] slots;
    private final long vacant;
    private final int shift;

    /** {@code vacant} is any key that is not a member. */
    KeyTable(long[] keys, long vacant) {
        this.slots = new long[capacity(keys.length)];
        this.vacant = vacant;
        this.shift = Long.numberOfLeadingZeros(slots.length - 1);
        Arrays.fill(slots, vacant);
        for (long key : keys) {
            slots[find(key)] = key;
        }
    }

    /** A power of two: roomy while it fits in a cache, and never more than half full. */
    static int capacity(int count) {
        return Integer.highestOneBit(Math.max(4 * count, Math.min(32 * Math.min(count, 4096), 1 << 15)) | 2);
    }

    /** Spreads the bits of a word into its top bits. */
    static long mix(long word) {
        return (word ^ (word >>> 32)) * 0x9E37_79B9_7F4A_7C15L;
    }

    /** A bit for each of up to 64 keys. */
    long members(long[] keys, int count) {
        long members = 0;
        for (int i = 0; i < count; i++) {
            members |= (slots[find(keys[i])] != vacant ? 1L : 0L) << i;
        }
        return members;
    }

    private int find(long key) {
        int slot = (int) (mix(key) >>> shift);
        while (slots[slot] != vacant && slots[slot] != key) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }
}
