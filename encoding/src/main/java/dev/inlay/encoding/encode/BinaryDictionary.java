package dev.inlay.encoding.encode;

import static dev.inlay.encoding.encode.ByteSink.LONG;

import java.util.Arrays;

/** Gives byte strings ids in order of first appearance, and keeps its own copy of each. */
public final class BinaryDictionary extends HashSlots {
    /** Each entry's first three words, padded with zeros, and its hash. */
    private static final int STRIDE = 4;

    /** Values up to this length leave the last byte of those words to their length, so the words settle equality. */
    private static final int SHORT = 23;

    /** At {@code 16 + n}, selects the first {@code n} bytes of a word, for any {@code n} from -16 on. */
    private static final long[] MASKS = new long[48];

    private static final int BLOCK = 1024;

    static {
        for (int n = 1; 16 + n < MASKS.length; n++) {
            MASKS[16 + n] = ByteStrings.mask(n);
        }
    }

    private final ByteStrings values;
    /** A field stays in a register, whereas the JIT builds so wide a constant anew for each use. */
    private final long mixer;

    /** The length of the longest value. */
    private int longest;

    private long[] keys = new long[4 * STRIDE];

    public BinaryDictionary(boolean prefixed) {
        this.values = new ByteStrings(prefixed);
        this.mixer = 0xC2B2_AE3D_27D4_EB4FL;
    }

    /** The values by id. */
    public ByteStrings values() {
        return values;
    }

    public long memory() {
        return values.memory() + 8L * keys.length + 4L * slots.length;
    }

    /** Finds or makes the id of each string, until soon after the values have passed {@code maxBytes}. */
    public void intern(ByteStrings strings, int[] ids, int maxBytes) {
        int[] starts = new int[Math.min(BLOCK, strings.size())];
        int[] lengths = new int[starts.length];
        for (int from = 0; from < strings.size() && values.plainBytes(values.size()) <= maxBytes; from += BLOCK) {
            int count = Math.min(BLOCK, strings.size() - from);
            strings.locate(from, count, starts, lengths);
            intern(new ByteSlices(strings.array(), starts, lengths, 0, count), ids, from, Long.MAX_VALUE);
        }
    }

    /**
     * Stores the ids of the strings from {@code at} on, and returns how many it got to: it stops before a string that
     * might take the values past {@code maxBytes}.
     */
    public int intern(ByteSlices strings, int[] ids, int at, long maxBytes) {
        int shiftToIds = at - strings.from();
        int lookups = 0;
        // The inner loop makes no call, so that it compiles tightly; it stops at each string that needs one.
        for (int i = strings.from(); i < strings.to(); i++) {
            int length = strings.lengths()[i];
            if (length > maxBytes - values.plainBytes(values.size())) {
                return i - strings.from();
            }
            int known = values.size();
            ids[shiftToIds + i] = idOf(strings.data(), strings.starts()[i], length);
            if (length <= SHORT && values.size() == known) {
                if (++lookups == LOOKUPS_WORTH_SEPARATING) {
                    separate(known);
                }
                i = (longest <= Long.BYTES
                                ? findInOneWord(strings, i + 1, ids, shiftToIds)
                                : findShort(strings, i + 1, ids, shiftToIds))
                        - 1;
            }
        }
        return strings.count();
    }

    private int findShort(ByteSlices strings, int i, int[] ids, int shiftToIds) {
        byte[] data = strings.data();
        int[] starts = strings.starts();
        int[] lengths = strings.lengths();
        int[] table = slots;
        long[] known = keys;
        long spread = multiplier;
        long mixing = mixer;
        int down = shift;
        for (int to = strings.to(); i < to; i++) {
            int start = starts[i];
            int length = lengths[i];
            if (length > SHORT || start > data.length - 24) {
                break;
            }
            long first = word(data, start, length & 31, 0);
            long second = word(data, start, length & 31, 8);
            long third = word(data, start, length & 31, 16) | (long) length << 56;
            int id = table[(int) (hash(mix(first, second, third, mixing), spread) >>> down) & (table.length - 1)] - 1;
            if (id < 0 || !matches(known, id, first, second, third)) {
                break;
            }
            ids[shiftToIds + i] = id;
        }
        return i;
    }

    /** The same for codes and flags, whose later words are all zeros. */
    private int findInOneWord(ByteSlices strings, int i, int[] ids, int shiftToIds) {
        byte[] data = strings.data();
        int[] starts = strings.starts();
        int[] lengths = strings.lengths();
        int[] table = slots;
        long[] known = keys;
        long spread = multiplier;
        long mixingTwice = mixer * mixer;
        int down = shift;
        for (int to = strings.to(); i < to; i++) {
            int start = starts[i];
            int length = lengths[i];
            if (length > Long.BYTES || start > data.length - Long.BYTES) {
                break;
            }
            long first = word(data, start, length & 31, 0);
            long third = (long) length << 56;
            int id = table[(int) (hash(first + third * mixingTwice, spread) >>> down) & (table.length - 1)] - 1;
            if (id < 0 || ((known[id * STRIDE + 2] ^ third) | (known[id * STRIDE] ^ first)) != 0) {
                break;
            }
            ids[shiftToIds + i] = id;
        }
        return i;
    }

    /** Finds or makes the id of one string. */
    public int idOf(byte[] data, int start, int length) {
        if (start > data.length - 24) {
            return idOf(Arrays.copyOf(Arrays.copyOfRange(data, start, start + length), 24), 0, length);
        }
        int covered = Math.min(length, SHORT);
        long first = word(data, start, covered, 0);
        long second = word(data, start, covered, 8);
        long third = word(data, start, covered, 16) | (long) Math.min(length, 0xFF) << 56;
        long mixed = mix(first, second, third, mixer);
        for (int at = SHORT; at < length; at += 8) {
            mixed = hash(mixed, mixer) + (long) LONG.get(data, start + Math.min(at, length - 8));
        }
        int slot = (int) (hash(mixed, multiplier) >>> shift);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int id = slots[slot] - 1;
            if (keys[id * STRIDE + 3] == mixed
                    && matches(keys, id, first, second, third)
                    && (length <= SHORT || isEntry(id, data, start, length))) {
                return id;
            }
        }
        int id = values.size();
        values.add(data, start, length);
        longest = Math.max(longest, length);
        if (id * STRIDE == keys.length) {
            keys = Arrays.copyOf(keys, 2 * keys.length);
        }
        keys[id * STRIDE] = first;
        keys[id * STRIDE + 1] = second;
        keys[id * STRIDE + 2] = third;
        keys[id * STRIDE + 3] = mixed;
        occupy(slot, id);
        return id;
    }

    private static long word(byte[] data, int start, int length, int offset) {
        return (long) LONG.get(data, start + offset) & MASKS[16 + length - offset];
    }

    private static long mix(long first, long second, long third, long multiplier) {
        return first + (second + third * multiplier) * multiplier;
    }

    private static boolean matches(long[] keys, int id, long first, long second, long third) {
        int at = id * STRIDE;
        return ((keys[at + 2] ^ third) | (keys[at + 1] ^ second) | (keys[at] ^ first)) == 0;
    }

    private boolean isEntry(int id, byte[] data, int start, int length) {
        return Arrays.equals(values.array(), values.start(id), values.end(id), data, start, start + length);
    }

    @Override
    long wordOf(int id) {
        return keys[id * STRIDE + 3];
    }
}
