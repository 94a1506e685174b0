package dev.inlay.encoding.encode;

/** What both dictionaries share: an open-addressing table of ids, each stored plus one so that zero means free. */
abstract class HashSlots {
    /** 2^64 over the golden ratio, which spreads keys in arithmetic progression almost without collisions. */
    private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

    /** While a table fits the cache it is kept sparse, since each collision is a mispredicted branch. */
    private static final int SPARSE_SLOTS = 1 << 15;

    int[] slots = new int[32];

    /** Shifts a hash down to a slot. */
    int shift = Long.SIZE - 5;

    abstract long hashOf(int id);

    static long hash(long word) {
        return (word ^ (word >>> 32)) * SPREAD;
    }

    /** Files the newest id in a free slot, and grows the table if need be. */
    final void occupy(int slot, int id) {
        slots[slot] = id + 1;
        if (id >= capacity(slots.length)) {
            rehash(id + 1);
        }
    }

    private static int capacity(int length) {
        return length / (length < SPARSE_SLOTS ? 8 : length < 8 * SPARSE_SLOTS ? 4 : 2);
    }

    /** Files the first {@code size} ids anew, in a table with room for more. */
    final void rehash(int size) {
        int length = slots.length;
        while (capacity(length) < size) {
            length *= length < SPARSE_SLOTS / 4 ? 4 : 2;
        }
        slots = new int[length];
        shift = Long.SIZE - Integer.numberOfTrailingZeros(length);
        for (int id = 0; id < size; id++) {
            int free = (int) (hashOf(id) >>> shift);
            while (slots[free] != 0) {
                free = (free + 1) & (slots.length - 1);
            }
            slots[free] = id + 1;
        }
    }
}
