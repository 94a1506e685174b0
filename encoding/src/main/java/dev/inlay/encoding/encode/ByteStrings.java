package dev.inlay.encoding.encode;

import static dev.inlay.encoding.encode.ByteSink.INT;
import static dev.inlay.encoding.encode.ByteSink.LONG;

import java.util.Arrays;

/** A growing list of byte strings, held in PLAIN form so that a page or a dictionary needs no further encoding. */
public final class ByteStrings {
    private final int prefix;
    private final ByteSink data = new ByteSink();
    private int[] offsets = new int[1];
    private int size;

    /** Values of a fixed length are not {@code prefixed} by it. */
    public ByteStrings(boolean prefixed) {
        this.prefix = prefixed ? Integer.BYTES : 0;
    }

    public int size() {
        return size;
    }

    /** The PLAIN form of all values. A word can be loaded at the start of any of them. */
    public byte[] array() {
        return data.array();
    }

    /** The bytes that the first {@code count} values take in {@link #array()}. */
    public int plainBytes(int count) {
        return offsets[count];
    }

    /** Stores the starts and lengths of {@code count} values from {@code from} on. */
    void locate(int from, int count, int[] starts, int[] lengths) {
        for (int i = 0; i < count; i++) {
            starts[i] = offsets[from + i] + prefix;
            lengths[i] = offsets[from + i + 1] - starts[i];
        }
    }

    public int start(int index) {
        return offsets[index] + prefix;
    }

    public int end(int index) {
        return offsets[index + 1];
    }

    public int length(int index) {
        return end(index) - start(index);
    }

    /** The first eight bytes of a value as a little-endian word, padded with zeros. */
    public long head(int index) {
        return (long) LONG.get(data.array(), start(index)) & mask(length(index));
    }

    /** Selects the first {@code length} bytes of a word. */
    static long mask(int length) {
        int half = Math.min(length, 8) * 4;
        return ~(-1L << half << half);
    }

    public long memory() {
        return data.array().length + 4L * offsets.length;
    }

    /** Keeps the first {@code count} values. */
    public void truncate(int count) {
        size = count;
        data.setSize(offsets[count]);
    }

    public void add(byte[] source, int start, int length) {
        byte[] out = ensure(1, length);
        int at = data.size();
        INT.set(out, at, length);
        copy(source, start, out, at + prefix, length);
        offsets[++size] = at + prefix + length;
        data.setSize(offsets[size]);
    }

    /** Adds the low {@code width} bytes, at most eight, of each number in big-endian order. They must have no prefix. */
    public void addBigEndian(long[] numbers, int from, int to, int width) {
        byte[] out = ensure(to - from, (long) (to - from) * width);
        int[] ends = offsets;
        int shift = size + 1 - from;
        int unused = Long.SIZE - Byte.SIZE * width;
        int at = data.size();
        for (int i = from; i < to; i++) {
            LONG.set(out, at, Long.reverseBytes(numbers[i] << unused));
            at += width;
            ends[shift + i] = at;
        }
        size += to - from;
        data.setSize(at);
    }

    public void addAll(ByteSlices strings) {
        byte[] source = strings.data();
        int[] starts = strings.starts();
        int[] lengths = strings.lengths();
        int from = strings.from();
        int to = strings.to();
        long total = 0;
        for (int i = from; i < to; i++) {
            total += lengths[i];
        }
        byte[] out = ensure(to - from, total);
        int[] ends = offsets;
        int shift = size + 1 - from;
        int skip = prefix;
        int at = data.size();
        for (int i = from; i < to; i++) {
            int length = lengths[i];
            // Without a prefix, the value overwrites its length.
            INT.set(out, at, length);
            copy(source, starts[i], out, at + skip, length);
            at += skip + length;
            ends[shift + i] = at;
        }
        size += to - from;
        data.setSize(at);
    }

    private byte[] ensure(int count, long bytes) {
        if (size + count >= offsets.length) {
            offsets = Arrays.copyOf(offsets, Math.max(size + count + 1, offsets.length + offsets.length / 2));
        }
        return data.ensure(bytes + (long) count * prefix);
    }

    /** Copies a value into a sink's array. Whole words beat a call and its branches for short values. */
    static void copy(byte[] source, int from, byte[] target, int to, int length) {
        if (length > 24 || from > source.length - 24) {
            System.arraycopy(source, from, target, to, length);
            return;
        }
        LONG.set(target, to, (long) LONG.get(source, from));
        LONG.set(target, to + 8, (long) LONG.get(source, from + 8));
        LONG.set(target, to + 16, (long) LONG.get(source, from + 16));
    }
}
