package dev.inlay.encoding.decode;

import dev.inlay.CorruptFileException;

/**
 * Decodes the values of one page after another, in order. Nulls are not among them.
 *
 * @param <A> the array that it fills; see {@link ArrayType}
 */
public abstract class Decoder<A> {
    /** A page's array must extend this far past its end, since kernels load whole words. What is there never matters. */
    public static final int PADDING = 128;

    /** Below one value in this many, skipping to each beats decoding all. */
    private static final int SPARSE = 32;

    private static final byte[] NO_PAGE = {};

    final ArrayType<A> arrayType;
    byte[] data = NO_PAGE;
    int position;
    int end;

    Decoder(ArrayType<A> arrayType) {
        this.arrayType = arrayType;
    }

    /** Starts on the bytes from {@code start} up to {@code end}. */
    public void open(byte[] data, int start, int end) {
        this.data = data;
        this.position = start;
        this.end = end;
    }

    /** Decodes the next {@code count} values. The slots of {@code out} before {@code offset} are kept. */
    public abstract void read(A out, int offset, int count);

    public abstract void skip(int count);

    /**
     * How many of the next {@code count} values, at least one, can be read without expanding to more than {@code bytes}.
     * It may name fewer than would fit. Most encodings never expand by much, and name them all.
     */
    public int valuesWithin(int count, long bytes) {
        return count;
    }

    /**
     * Decodes the values at {@code count} ascending positions, at least one, counted from the next value. Afterwards
     * the decoder stands behind the last of them.
     */
    public void select(int[] positions, int count, A out, int offset, ScratchBuffers scratch) {
        int span = positions[count - 1] + 1;
        if (count < span / SPARSE) {
            for (int i = 0, next = 0; i < count; next = positions[i++] + 1) {
                skip(positions[i] - next);
                read(out, offset + i, 1);
            }
        } else {
            A all = scratch.values(arrayType, span);
            read(all, 0, span);
            arrayType.gather(all, positions, count, out, offset);
        }
    }

    /** Steps over {@code bytes}, and returns where they start. */
    final int takeBytes(long bytes) {
        if (bytes < 0 || bytes > end - position) {
            throw endedEarly();
        }
        int start = position;
        position += (int) bytes;
        return start;
    }

    final long takeVarint() {
        long value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            int next = data[takeBytes(1)];
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new CorruptFileException("A number in the page is longer than 64 bits");
    }

    static CorruptFileException endedEarly() {
        return new CorruptFileException("The page ends before its last value");
    }
}
