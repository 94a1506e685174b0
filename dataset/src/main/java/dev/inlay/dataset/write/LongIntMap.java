package dev.inlay.dataset.write;

/** A map from longs to ints that are not negative. */
final class LongIntMap {
    static final int NONE = -1;

    private long[] keys = new long[64];

    /** One more than the code, so that a new array is empty. */
    private int[] values = new int[64];

    private int size;

    int get(long key) {
        return values[slot(key)] - 1;
    }

    /** The key must be new. */
    void put(long key, int code) {
        if (4 * ++size > keys.length) {
            long[] oldKeys = keys;
            int[] oldValues = values;
            keys = new long[2 * oldKeys.length];
            values = new int[keys.length];
            for (int i = 0; i < oldKeys.length; i++) {
                if (oldValues[i] != 0) {
                    set(oldKeys[i], oldValues[i]);
                }
            }
        }
        set(key, code + 1);
    }

    private void set(long key, int value) {
        int slot = slot(key);
        keys[slot] = key;
        values[slot] = value;
    }

    private int slot(long key) {
        int mask = keys.length - 1;
        int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
        while (values[slot] != 0 && keys[slot] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
