package dev.inlay.encoding.encode;

import java.util.Arrays;

/** Gives numbers ids in order of first appearance. Floats are keyed by their bits, so zeros and NaNs stay apart. */
public final class NumberDictionary extends HashSlots {
    private long[] values = new long[4];
    private int size;

    public int size() {
        return size;
    }

    /** The values by id. */
    public long[] values() {
        return values;
    }

    public long memory() {
        return 8L * values.length + 4L * slots.length;
    }

    /** Finds or makes the id of each of the first {@code count} keys. */
    public void intern(long[] keys, int count, int[] ids) {
        for (int i = 0; i < count; i++) {
            long key = keys[i];
            int slot = (int) (hash(key) >>> shift);
            int id = slots[slot] - 1;
            ids[i] = id >= 0 && values[id] == key ? id : probe(key, slot);
        }
    }

    private int probe(long key, int slot) {
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            if (values[slots[slot] - 1] == key) {
                return slots[slot] - 1;
            }
        }
        if (size == values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        values[size] = key;
        occupy(slot, size);
        return size++;
    }

    private static long hash(long key) {
        return (key ^ (key >>> 32)) * SPREAD;
    }

    @Override
    long hashOf(int id) {
        return hash(values[id]);
    }
}
