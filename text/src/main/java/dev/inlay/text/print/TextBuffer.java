package dev.inlay.text.print;

import dev.inlay.LimitExceededException;
import java.util.Arrays;

/** A growing buffer. Hot code calls {@link #reserve} once, and then writes to {@link #array} directly. */
final class TextBuffer {
    private static final int MAX_SIZE = Integer.MAX_VALUE - 16;

    byte[] array = new byte[64];
    int size;

    /** Makes room for {@code count} more bytes, and returns the array. */
    byte[] reserve(long count) {
        if (count > array.length - size) {
            grow(size + count);
        }
        return array;
    }

    private void grow(long needed) {
        if (needed > MAX_SIZE) {
            throw new LimitExceededException("A row takes over 2 GiB as text; leave out its largest column");
        }
        array = Arrays.copyOf(array, (int) Math.min(MAX_SIZE, needed + Math.min(needed, 64 << 20)));
    }

    /** Exchanges the contents of the two buffers, without copying. */
    void swap(TextBuffer other) {
        byte[] ownArray = array;
        int ownSize = size;
        array = other.array;
        size = other.size;
        other.array = ownArray;
        other.size = ownSize;
    }

    void add(char ascii) {
        reserve(1)[size++] = (byte) ascii;
    }

    void add(byte[] bytes) {
        add(bytes, 0, bytes.length);
    }

    void add(byte[] bytes, int from, int to) {
        System.arraycopy(bytes, from, reserve(to - from), size, to - from);
        size += to - from;
    }
}
