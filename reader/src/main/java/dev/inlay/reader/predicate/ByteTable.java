package dev.inlay.reader.predicate;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** A fixed set of byte strings. Lengths rule out most values; the rest are hashed. */
final class ByteTable {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final byte[][] members;

    /** The hash of each slot's member, which is odd; 0 for a vacant slot. */
    private final long[] hashes;

    private final int shift;

    /** Bit {@code n % 64} is set if a member is {@code n} bytes long. */
    private final long lengthBits;

    ByteTable(List<byte[]> values) {
        this.members = new byte[KeyTable.capacity(values.size())][];
        this.hashes = new long[members.length];
        this.shift = Long.numberOfLeadingZeros(members.length - 1);
        long bits = 0;
        for (byte[] value : values) {
            long hash = hash(value, 0, value.length);
            int slot = (int) (hash >>> shift);
            while (hashes[slot] != 0) {
                slot = (slot + 1) & (hashes.length - 1);
            }
            hashes[slot] = hash;
            members[slot] = value;
            bits |= 1L << value.length;
        }
        this.lengthBits = bits;
    }

    /** Sets the bits of the members among {@code size} values. */
    void mark(byte[] data, int[] starts, int[] lengths, int size, long[] matches) {
        for (int from = 0; from < size; from += 64) {
            long fitting = 0;
            for (int i = Math.min(from + 64, size) - 1; i >= from; i--) {
                fitting = (fitting << 1) | ((lengthBits >>> lengths[i]) & 1);
            }
            for (; fitting != 0; fitting &= fitting - 1) {
                int i = from + Long.numberOfTrailingZeros(fitting);
                if (contains(data, starts[i], lengths[i])) {
                    matches[from >>> 6] |= 1L << i;
                }
            }
        }
    }

    private boolean contains(byte[] data, int start, int length) {
        long hash = hash(data, start, length);
        for (int slot = (int) (hash >>> shift); hashes[slot] != 0; slot = (slot + 1) & (hashes.length - 1)) {
            if (hashes[slot] == hash
                    && members[slot].length == length
                    && (length == 0 || Arrays.equals(members[slot], 0, length, data, start, start + length))) {
                return true;
            }
        }
        return false;
    }

    private static long hash(byte[] data, int start, int length) {
        if (length <= 8) {
            return KeyTable.mix(head(data, start, length) + length) | 1;
        }
        int last = start + length - 8;
        long hash = length;
        for (int at = start; at < last; at += 8) {
            hash = KeyTable.mix(hash ^ (long) WORD.get(data, at));
        }
        return KeyTable.mix(hash + (long) WORD.get(data, last)) | 1;
    }

    /** The first 8 bytes, big-endian and padded with zeros: values with different heads sort as those do, unsigned. */
    static long head(byte[] data, int start, int length) {
        if (start >= 0 && start <= data.length - 8) {
            int half = 4 * Math.min(length, 8);
            return (long) WORD.get(data, start) & ~(-1L >>> half >>> half);
        }
        long head = 0;
        for (int i = 0; i < length; i++) {
            head |= (data[start + i] & 0xFFL) << (56 - 8 * i);
        }
        return head;
    }
}
