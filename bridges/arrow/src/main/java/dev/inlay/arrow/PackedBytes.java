package dev.inlay.arrow;

import dev.inlay.InvalidValueException;
import dev.inlay.LimitExceededException;
import dev.inlay.vector.BinaryVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Lays byte strings end to end, as Arrow stores them, in arrays that the next call reuses. */
final class PackedBytes {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /** Values up to this long are copied as whole words, which overshoots but has no branch on each length. */
    private static final int SHORT_VALUE = 32;

    private byte[] bytes = {};
    private int[] offsets = {0};
    private int[] sources = {};
    private int length;

    static int checkedLength(long bytes) {
        if (bytes > Integer.MAX_VALUE - 2 * SHORT_VALUE) {
            throw new LimitExceededException("A batch needs " + bytes
                    + " bytes in one Arrow buffer, which holds 2 GiB; lower ReadOptions.withBatchRows");
        }
        return (int) bytes;
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    /** Where each value of the last {@link #variable} begins, and where the last ends. */
    int[] offsets() {
        return offsets;
    }

    void variable(BinaryVector vector) {
        int size = vector.size();
        if (offsets.length <= size) {
            offsets = new int[size + 1];
            sources = new int[size];
        }
        int[] ends = offsets;
        int[] ids = vector.ids();
        int[] starts = vector.starts();
        int[] lengths = vector.lengths();
        int[] from = ids == null ? starts : sources;
        long total = 0;
        int lengthBits = 0;
        for (int i = 0; i < size; i++) {
            int entry = i;
            if (ids != null) {
                entry = ids[i];
                from[i] = starts[entry];
            }
            total += lengths[entry];
            lengthBits |= lengths[entry];
            ends[i + 1] = (int) total;
        }
        resize(total);
        if (lengthBits < SHORT_VALUE) {
            copyWords(vector.array(), from, size, lengthBits);
        } else {
            copyExactly(vector.array(), from, size);
        }
    }

    private void copyWords(byte[] data, int[] from, int size, int longest) {
        byte[] out = bytes;
        int[] ends = offsets;
        int lastSafeStart = data.length - (longest <= 8 ? 8 : SHORT_VALUE);
        for (int i = 0; i < size; i++) {
            int start = from[i];
            int at = ends[i];
            if (start > lastSafeStart) {
                System.arraycopy(data, start, out, at, ends[i + 1] - at);
            } else {
                WORD.set(out, at, (long) WORD.get(data, start));
                if (longest > 8) {
                    WORD.set(out, at + 8, (long) WORD.get(data, start + 8));
                    WORD.set(out, at + 16, (long) WORD.get(data, start + 16));
                    WORD.set(out, at + 24, (long) WORD.get(data, start + 24));
                }
            }
        }
    }

    private void copyExactly(byte[] data, int[] from, int size) {
        for (int i = 0; i < size; i++) {
            System.arraycopy(data, from[i], bytes, offsets[i], offsets[i + 1] - offsets[i]);
        }
    }

    /** Null slots get zeros. */
    void fixed(BinaryVector vector, int width) {
        resize((long) width * vector.size());
        Arrays.fill(bytes, 0, length, (byte) 0);
        for (int i = 0; i < vector.size(); i++) {
            System.arraycopy(vector.array(), vector.start(i), bytes, i * width, vector.length(i));
        }
    }

    /** Big-endian numbers of any length become little-endian ones of {@code width} bytes. */
    void decimals(BinaryVector vector, int width) {
        resize((long) width * vector.size());
        byte[] data = vector.array();
        for (int i = 0; i < vector.size(); i++) {
            int count = vector.length(i);
            int last = vector.start(i) + count - 1;
            byte sign = count == 0 ? 0 : (byte) (data[vector.start(i)] >> 7);
            for (int b = 0; b < width; b++) {
                bytes[i * width + b] = b < count ? data[last - b] : sign;
            }
            if (count > width && new BigInteger(data, vector.start(i), count).bitLength() >= 8 * width) {
                throw new InvalidValueException(vector.decimal(i, 0) + " has more digits than its type allows");
            }
        }
    }

    private void resize(long total) {
        length = checkedLength(total);
        if (bytes.length < length + SHORT_VALUE) {
            bytes = new byte[(int) Math.min(Integer.MAX_VALUE - SHORT_VALUE, 5L * length / 4 + SHORT_VALUE)];
        }
    }
}
