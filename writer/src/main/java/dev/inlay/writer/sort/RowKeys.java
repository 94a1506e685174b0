package dev.inlay.writer.sort;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** For each row of a batch, bytes whose unsigned order is the rows' order. No key is the beginning of another. */
final class RowKeys {
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** With room to load a word at the end of the last key. */
    final byte[] data;

    /** The length of every key, or 0 if they have {@link #offsets}. */
    private final int width;

    private final int[] offsets;

    RowKeys(int count, int width) {
        this.data = new byte[Math.addExact(Math.multiplyExact(count, width), Long.BYTES)];
        this.width = width;
        this.offsets = new int[0];
    }

    RowKeys(int[] offsets) {
        this.data = new byte[Math.addExact(offsets[offsets.length - 1], Long.BYTES)];
        this.width = 0;
        this.offsets = offsets;
    }

    int start(int row) {
        return width > 0 ? row * width : offsets[row];
    }

    int length(int row) {
        return width > 0 ? width : offsets[row + 1] - offsets[row];
    }

    /** Whether the key's columns alone show that no key is longer than this. */
    boolean allEndBy(int length) {
        return width > 0 && width <= length;
    }

    /** Eight bytes of a key from {@code depth} on, which must be inside it, and zeros past its end. */
    long word(int row, int depth) {
        long word = (long) LONG.get(data, start(row) + depth);
        int left = length(row) - depth;
        return left >= Long.BYTES ? word : word & ~(-1L >>> (8 * left));
    }

    int compare(int row, RowKeys other, int otherRow) {
        return Arrays.compareUnsigned(
                data, start(row), start(row + 1), other.data, other.start(otherRow), other.start(otherRow + 1));
    }

    /** The keys of these rows. */
    RowKeys select(int[] rows) {
        int[] starts = new int[width > 0 ? 0 : rows.length + 1];
        for (int i = 1; i < starts.length; i++) {
            starts[i] = starts[i - 1] + length(rows[i - 1]);
        }
        RowKeys selected = width > 0 ? new RowKeys(rows.length, width) : new RowKeys(starts);
        for (int i = 0; i < rows.length; i++) {
            // Whole words may run past a key's end, where the next key overwrites them.
            for (int at = 0, length = length(rows[i]); at < length; at += Long.BYTES) {
                LONG.set(selected.data, selected.start(i) + at, (long) LONG.get(data, start(rows[i]) + at));
            }
        }
        return selected;
    }

    long bytes() {
        return data.length + 4L * offsets.length;
    }
}
