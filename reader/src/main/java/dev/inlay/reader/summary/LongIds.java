package dev.inlay.reader.summary;

import dev.inlay.LimitExceededException;
import java.util.Arrays;

/** Numbers distinct longs from 0, in the order in which they come. */
final class LongIds {
    /** 2^64 over the golden ratio. */
    private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

    private static final int MOST_IDS = 1 << 29;

    /** A table for fewer ids than this is kept emptier, which costs little and spares most second probes. */
    private static final int SMALL = 1 << 10;

    private long[] keys = new long[8];

    /** A hash table of ids plus one. */
    private int[] slots = new int[64];

    private int size;
    private int idOfNull = -1;

    int size() {
        return size;
    }

    long key(int id) {
        return keys[id];
    }

    int idOf(long key) {
        int[] table = slots;
        int mask = table.length - 1;
        for (int slot = home(key, mask); ; slot = (slot + 1) & mask) {
            int id = table[slot] - 1;
            if (id < 0) {
                table[slot] = size + 1;
                return add(key);
            } else if (keys[id] == key) {
                return id;
            }
        }
    }

    private static int home(long key, int mask) {
        return (int) (((key ^ key >>> 32) * SPREAD) >>> Long.numberOfLeadingZeros(mask));
    }

    /** An id that no long has. */
    int idOfNull() {
        if (idOfNull < 0) {
            idOfNull = size;
            add(0);
        }
        return idOfNull;
    }

    boolean isNull(int id) {
        return id == idOfNull;
    }

    private int add(long key) {
        keys[size++] = key;
        if (size == keys.length) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        if (size >= MOST_IDS) {
            throw new LimitExceededException("There are over " + MOST_IDS + " groups, which no memory budget holds");
        }
        keys = Arrays.copyOf(keys, 2 * size);
        slots = new int[keys.length * (size < SMALL ? 8 : 2)];
        int mask = slots.length - 1;
        for (int id = 0; id < size; id++) {
            int slot = home(keys[id], mask);
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = isNull(id) ? 0 : id + 1;
        }
    }

    /** The ids by ascending key, and then that of null. */
    int[] sorted() {
        long[] ascending = Arrays.copyOf(keys, size);
        int count = size;
        int[] ids = new int[size];
        if (idOfNull >= 0) {
            ascending[idOfNull] = ascending[--count];
            ids[count] = idOfNull;
        }
        Arrays.sort(ascending, 0, count);
        for (int i = 0; i < count; i++) {
            ids[i] = idOf(ascending[i]);
        }
        return ids;
    }

    long byteCount() {
        return 8L * keys.length + 4L * slots.length;
    }
}
