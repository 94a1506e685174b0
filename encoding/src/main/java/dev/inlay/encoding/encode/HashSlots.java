package dev.inlay.encoding.encode;

/** What both dictionaries share: an open-addressing table of ids, each stored plus one so that zero means free. */
abstract class HashSlots {
    /** 2^64 over the golden ratio, which spreads keys in arithmetic progression almost without collisions. */
    private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

    /** While a table fits the cache it is kept sparse, since each collision is a mispredicted branch. */
    private static final int SPARSE_SLOTS = 1 << 15;

    /** A collision among so few keys concerns many values, and another multiplier is likely to part them. */
    private static final int FEW_KEYS = 32;

    /** After so many values of one call had to be looked up the slow way. */
    static final int LOOKUPS_WORTH_SEPARATING = 32;

    int[] slots = new int[32];

    /** Shifts a hash down to a slot. */
    int shift = Long.SIZE - 5;

    long multiplier = SPREAD;

    /** What the key of this id is hashed by. */
    abstract long wordOf(int id);

    static long hash(long word, long multiplier) {
        return (word ^ (word >>> 32)) * multiplier;
    }

    /** Files the newest id in a free slot, and grows the table if need be. */
    final void occupy(int slot, int id) {
        slots[slot] = id + 1;
        if (id >= capacity(slots.length)) {
            multiplier = SPREAD;
            rehash(id + 1);
        }
    }

    /** Looks for a multiplier that gives each of a few keys its own slot. It pays before a long run of lookups. */
    final void separate(int size) {
        for (int tries = 0; size <= FEW_KEYS && tries < 16 && hasCollision(size); tries++) {
            multiplier *= SPREAD;
            rehash(size);
        }
    }

    private boolean hasCollision(int size) {
        for (int id = 0; id < size; id++) {
            if (slots[home(id)] != id + 1) {
                return true;
            }
        }
        return false;
    }

    private int home(int id) {
        return (int) (hash(wordOf(id), multiplier) >>> shift);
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
            int free = home(id);
            while (slots[free] != 0) {
                free = (free + 1) & (slots.length - 1);
            }
            slots[free] = id + 1;
        }
    }
}
