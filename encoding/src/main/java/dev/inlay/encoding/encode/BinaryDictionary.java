package dev.inlay.encoding.encode;

import static dev.inlay.encoding.encode.ByteSink.LONG;

import java.util.Arrays;

/** Gives byte strings ids in order of first appearance, and keeps its own copy of each. */
public final class BinaryDictionary extends HashSlots {
    /** Each entry's hash, first word, last word and length, which settle equality for values of up to 16 bytes. */
    private static final int STRIDE = 4;

    private final ByteStrings values;
    private long[] keys = new long[4 * STRIDE];

    public BinaryDictionary(boolean prefixed) {
        this.values = new ByteStrings(prefixed);
    }

    /** The values by id. */
    public ByteStrings values() {
        return values;
    }

    public long memory() {
        return values.memory() + 8L * keys.length + 4L * slots.length;
    }

    /** Finds or makes the id of each string. */
    public void intern(ByteStrings strings, int[] ids) {
        byte[] data = strings.array();
        for (int i = 0, count = strings.size(); i < count; i++) {
            int start = strings.start(i);
            int length = strings.end(i) - start;
            long mask = ByteStrings.mask(length);
            long head = (long) LONG.get(data, start) & mask;
            long tail = (long) LONG.get(data, start + Math.max(length - 8, 0)) & mask;
            long hash = mix(head + length);
            for (int at = 8; at < length - 8; at += 8) {
                hash = mix(hash ^ (long) LONG.get(data, start + at));
            }
            hash = (hash ^ tail ^ (tail >>> 29)) * SPREAD;

            int slot = (int) (hash >>> shift);
            int id = slots[slot] - 1;
            while (id >= 0 && !(matches(id, head, tail, length) && (length <= 16 || sameMiddle(id, data, start)))) {
                slot = (slot + 1) & (slots.length - 1);
                id = slots[slot] - 1;
            }
            if (id < 0) {
                id = values.size();
                values.add(data, start, length);
                remember(id, hash, head, tail, length);
                occupy(slot, id);
            }
            ids[i] = id;
        }
    }

    private static long mix(long word) {
        long product = word * SPREAD;
        return product ^ (product >>> 32);
    }

    private boolean matches(int id, long head, long tail, int length) {
        int at = id * STRIDE;
        return ((keys[at + 1] ^ head) | (keys[at + 2] ^ tail) | (keys[at + 3] ^ length)) == 0;
    }

    private boolean sameMiddle(int id, byte[] data, int start) {
        byte[] known = values.array();
        int from = values.start(id);
        for (int at = 8, end = values.length(id) - 8; at < end; at += 8) {
            if ((long) LONG.get(known, from + at) != (long) LONG.get(data, start + at)) {
                return false;
            }
        }
        return true;
    }

    private void remember(int id, long hash, long head, long tail, int length) {
        int at = id * STRIDE;
        if (at == keys.length) {
            keys = Arrays.copyOf(keys, at * 2);
        }
        keys[at] = hash;
        keys[at + 1] = head;
        keys[at + 2] = tail;
        keys[at + 3] = length;
    }

    @Override
    long hashOf(int id) {
        return keys[id * STRIDE];
    }
}
