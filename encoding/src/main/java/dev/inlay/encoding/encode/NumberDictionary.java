package dev.inlay.encoding.encode;

import java.util.Arrays;

/**
 * Gives numbers ids in order of first appearance. Floats are keyed by their bits, so zeros and NaNs stay apart.
 *
 * <p>While the keys lie close together, as dates, codes and foreign keys do, they index a window of ids directly, which
 * is several times quicker than hashing. The window alone knows the keys inside it, and the hash table the others.
 */
public final class NumberDictionary extends HashSlots {
    private static final int[] NO_WINDOW = {};
    private static final int MAX_SPAN = 1 << 20;
    private static final int SPAN_PER_ENTRY = 16;

    private long[] values = new long[4];
    private int size;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;

    /** The id plus one of each key from {@link #base} on. */
    private int[] window = NO_WINDOW;

    private long base;

    public int size() {
        return size;
    }

    /** The values by id. */
    public long[] values() {
        return values;
    }

    public long memory() {
        return 8L * values.length + 4L * slots.length + 4L * window.length;
    }

    /** Finds or makes the id of each of the first {@code count} keys, until there are over {@code maxSize}. */
    public void intern(long[] keys, int count, int[] ids, int maxSize) {
        if (size > 0 && !(isInWindow(min) && isInWindow(max))) {
            placeWindow(count);
        }
        if (window.length == 0) {
            separate(size);
        }
        // The inner loops make no call, so that they compile tightly; they stop at each key that needs one.
        for (int i = 0; i < count && size <= maxSize; i++) {
            i = window.length > 0 ? findInWindow(keys, i, count, ids) : findAtHome(keys, i, count, ids);
            if (i < count) {
                ids[i] = findOrAdd(keys[i]);
            }
        }
    }

    private void placeWindow(int count) {
        long span = max - min;
        if (span >= 0 && span < Math.min(MAX_SPAN, (long) SPAN_PER_ENTRY * size + count / 2)) {
            int margin = (int) span / 8 + 8;
            base = min - margin;
            window = new int[(int) span + 2 * margin];
            for (int id = 0; id < size; id++) {
                window[(int) (values[id] - base)] = id + 1;
            }
        } else if (window.length > 0) {
            window = NO_WINDOW;
            rehash(size);
        }
    }

    private boolean isInWindow(long key) {
        return key - base >= 0 && key - base < window.length;
    }

    private int findInWindow(long[] keys, int i, int count, int[] ids) {
        int[] table = window;
        long first = base;
        for (; i < count; i++) {
            long offset = keys[i] - first;
            int index = (int) offset;
            if (index != offset || index < 0 || index >= table.length || table[index] == 0) {
                break;
            }
            ids[i] = table[index] - 1;
        }
        return i;
    }

    private int findAtHome(long[] keys, int i, int count, int[] ids) {
        int[] table = slots;
        long[] known = values;
        long spread = multiplier;
        int down = shift;
        for (; i < count; i++) {
            long key = keys[i];
            int slot = (int) (hash(key, spread) >>> down);
            int id = table[slot & (table.length - 1)] - 1;
            if (id < 0 || id >= known.length || known[id] != key) {
                id = table[(slot + 1) & (table.length - 1)] - 1;
                if (id < 0 || id >= known.length || known[id] != key) {
                    break;
                }
            }
            ids[i] = id;
        }
        return i;
    }

    private int findOrAdd(long key) {
        if (isInWindow(key)) {
            int index = (int) (key - base);
            if (window[index] == 0) {
                window[index] = add(key) + 1;
            }
            return window[index] - 1;
        }
        int slot = (int) (hash(key, multiplier) >>> shift);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            if (values[slots[slot] - 1] == key) {
                return slots[slot] - 1;
            }
        }
        int id = add(key);
        occupy(slot, id);
        return id;
    }

    private int add(long key) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        min = Math.min(min, key);
        max = Math.max(max, key);
        values[size] = key;
        return size++;
    }

    @Override
    long wordOf(int id) {
        return values[id];
    }
}
