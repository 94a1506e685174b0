package dev.inlay.encoding.encode;

/** What both dictionaries share: an open-addressing table of ids, each stored plus one so that zero means free. */
abstract class HashSlots {
    /** 2^64 over the golden ratio, which spreads keys in arithmetic progression almost without collisions. */
    static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

    /** While a table fits the cache it is kept sparse, since each collision is a mispredicted branch. */
    private static final int SPARSE_SLOTS = 1 << 13;

    int[] slots = new int[32];

    /** Shifts a hash down to a slot. */
    int shift = Long.SIZE - 5;

    abstract long hashOf(int id);

    /** Files the newest id in a free slot, and grows the table if need be. */
    final void occupy(int slot, int id) {
        slots[slot] = id + 1;
        boolean sparse = slots.length < SPARSE_SLOTS;
        if (id < slots.length / (sparse ? 8 : 2)) {
            return;
        }
        int doublings = sparse ? 2 : 1;
        slots = new int[slots.length << doublings];
        shift -= doublings;
        for (int i = 0; i <= id; i++) {
            int free = (int) (hashOf(i) >>> shift);
            while (slots[free] != 0) {
                free = (free + 1) & (slots.length - 1);
            }
            slots[free] = i + 1;
        }
    }
}
