package dev.inlay.encoding.encode;

import static dev.inlay.encoding.encode.ByteSink.LONG;

import java.util.Arrays;

/** Gives byte strings ids in order of first appearance, and keeps its own copy of each. */
public final class BinaryDictionary extends HashSlots {
    /** Each entry's hash, first word, last word and length, which settle equality for {@link #SHORT} values. */
    private static final int STRIDE = 4;

    private static final int SHORT = 16;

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
        int count = strings.size();
        if (count == 0) {
            return;
        } else if (strings.plainBytes(count) > (long) count * (SHORT + Integer.BYTES)) {
            for (int i = 0; i < count; i++) {
                ids[i] = probe(strings, i);
            }
            return;
        }
        probe(strings, 0);
        for (int from = 0; from < count; from += Long.SIZE) {
            long misses = tryHomeSlots(strings, from, Math.min(count, from + Long.SIZE), ids);
            for (; misses != 0; misses &= misses - 1) {
                int i = from + Long.numberOfTrailingZeros(misses);
                ids[i] = probe(strings, i);
            }
        }
    }

    /** Tries each value's first slot without a branch, and returns a bit for each that must be probed for. */
    private long tryHomeSlots(ByteStrings strings, int from, int to, int[] ids) {
        byte[] data = strings.array();
        int[] offsets = strings.offsets();
        int prefix = strings.prefix();
        int[] table = slots;
        long[] known = keys;
        int down = shift;
        long misses = 0;
        for (int i = from; i < to; i++) {
            int start = offsets[i] + prefix;
            int length = offsets[i + 1] - start;
            long head = head(data, start, length);
            long tail = tail(data, start, length);
            // A free slot is taken for the first entry, which then differs.
            int id = Math.max(0, table[(int) (hash(head, tail, length) >>> down) & (table.length - 1)] - 1);
            ids[i] = id;
            long difference = difference(known, id, head, tail, length) | ((SHORT - length) >>> 31);
            misses |= (difference | -difference) >>> 63 << i;
        }
        return misses;
    }

    private int probe(ByteStrings strings, int index) {
        byte[] data = strings.array();
        int start = strings.start(index);
        int length = strings.length(index);
        long head = head(data, start, length);
        long tail = tail(data, start, length);
        long hash = hash(head, tail, length);
        for (int at = 8; at < length - 8; at += 8) {
            hash = hash(hash + (long) LONG.get(data, start + at));
        }
        int slot = (int) (hash >>> shift);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int id = slots[slot] - 1;
            if (difference(keys, id, head, tail, length) == 0 && sameMiddle(id, data, start)) {
                return id;
            }
        }
        int id = values.size();
        values.add(data, start, length);
        remember(id, hash, head, tail, length);
        occupy(slot, id);
        return id;
    }

    private static long head(byte[] data, int start, int length) {
        return (long) LONG.get(data, start) & ByteStrings.mask(length);
    }

    private static long tail(byte[] data, int start, int length) {
        return (long) LONG.get(data, start + Math.max(length - 8, 0)) & ByteStrings.mask(length);
    }

    private static long hash(long head, long tail, int length) {
        return hash(head + length + tail * 0xC2B2_AE3D_27D4_EB4FL);
    }

    private static long difference(long[] keys, int id, long head, long tail, int length) {
        int at = id * STRIDE;
        return (keys[at + 1] ^ head) | (keys[at + 2] ^ tail) | (keys[at + 3] ^ length);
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
