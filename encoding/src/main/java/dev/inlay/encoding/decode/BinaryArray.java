package dev.inlay.encoding.decode;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings as ranges of one array. While they all come from one page that array is the page itself, which the owner
 * must then keep; once a second source joins, they move to a buffer of this object's own.
 */
public final class BinaryArray {
    private static final int MAX_ARRAY = Integer.MAX_VALUE - 16;
    private static final byte[] EMPTY = {};

    int[] starts;
    int[] lengths;
    private byte[] data = EMPTY;
    private byte[] owned = EMPTY;
    private int used;
    private MemoryBudget.@Nullable Account memory;

    private BinaryArray(int capacity) {
        starts = new int[capacity];
        lengths = new int[capacity];
    }

    public byte[] data() {
        return data;
    }

    public int[] starts() {
        return starts;
    }

    public int[] lengths() {
        return lengths;
    }

    /** Declares that the {@code count} slots from {@code offset} are ranges of {@code source}, which stays as it is. */
    void borrow(byte[] source, int offset, int count) {
        if (offset == 0) {
            data = source;
        } else if (source != data) {
            adopt(source, offset, count);
        }
    }

    /** As {@link #borrow}, for a source that is about to change. */
    void adopt(byte[] source, int offset, int count) {
        own(offset);
        copyIn(source, offset, count);
    }

    /** Moves the first {@code count} slots, the only ones in use, into this object's own buffer. */
    void own(int count) {
        if (count == 0 || data != owned) {
            byte[] source = data;
            used = 0;
            data = owned;
            copyIn(source, 0, count);
        }
    }

    /** Takes room for {@code bytes} in the buffer that {@link #own} set up, and returns where it starts. */
    int claim(long bytes) {
        if (used + bytes > owned.length) {
            int size = grownSize(owned.length, used + bytes);
            Objects.requireNonNull(memory).reserve(size - owned.length, "A batch of byte strings");
            owned = Arrays.copyOf(owned, size);
            data = owned;
        }
        int start = used;
        used += (int) bytes;
        return start;
    }

    /** Copies the stretch that the slots lie in or, where that is mostly gaps, each slot. */
    private void copyIn(byte[] source, int offset, int count) {
        int low = Integer.MAX_VALUE;
        int high = 0;
        long total = 0;
        for (int i = offset; i < offset + count; i++) {
            low = Math.min(low, starts[i]);
            high = Math.max(high, starts[i] + lengths[i]);
            total += lengths[i];
        }
        if (count > 0 && high - low <= total + 32L * count) {
            int start = claim(high - low);
            System.arraycopy(source, low, owned, start, high - low);
            for (int i = offset; i < offset + count; i++) {
                starts[i] += start - low;
            }
        } else {
            for (int i = offset, start = claim(total); i < offset + count; start += lengths[i++]) {
                System.arraycopy(source, starts[i], owned, start, lengths[i]);
                starts[i] = start;
            }
        }
    }

    static int grownSize(int old, long needed) {
        if (needed > MAX_ARRAY) {
            throw new LimitExceededException("One column of a batch needs an array of " + needed
                    + " elements, more than Java allows; ask for fewer rows with ReadOptions.withBatchRows");
        }
        return (int) Math.max(needed, Math.min(MAX_ARRAY, old * 3L / 2));
    }

    static final class BinaryArrayType extends ArrayType<BinaryArray> {
        @Override
        public BinaryArray allocate(int capacity) {
            return new BinaryArray(capacity);
        }

        @Override
        public int capacity(BinaryArray values) {
            return values.starts.length;
        }

        @Override
        public int slotBytes() {
            return 8;
        }

        @Override
        BinaryArray resize(BinaryArray values, int keep, int capacity, MemoryBudget.Account memory) {
            values.starts = Arrays.copyOf(values.starts, capacity);
            values.lengths = Arrays.copyOf(values.lengths, capacity);
            values.memory = memory;
            return values;
        }

        @Override
        public void gather(BinaryArray source, int[] positions, int count, BinaryArray out, int offset) {
            INTS.gather(source.starts, positions, count, out.starts, offset);
            INTS.gather(source.lengths, positions, count, out.lengths, offset);
            if (source != out && source.data == source.owned) {
                out.adopt(source.data, offset, count);
            } else {
                out.borrow(source.data, offset, count);
            }
        }

        /** The result shares the bytes of {@code dense}. */
        @Override
        public void spread(
                BinaryArray dense, int count, long[] validity, int size, BinaryArray out, Buffer<int[]> scratch) {
            super.spread(dense, count, validity, size, out, scratch);
            out.data = dense.data;
        }

        @Override
        void spreadWords(BinaryArray dense, int count, long[] validity, int words, BinaryArray out) {
            INTS.spreadWords(dense.starts, count, validity, words, out.starts);
            INTS.spreadWords(dense.lengths, count, validity, words, out.lengths);
        }

        @Override
        void repeat(BinaryArray entries, int id, BinaryArray out, int from, int to) {
            INTS.repeat(entries.starts, id, out.starts, from, to);
            INTS.repeat(entries.lengths, id, out.lengths, from, to);
        }

        @Override
        public void clear(BinaryArray values, int from, int to) {
            INTS.clear(values.starts, from, to);
            INTS.clear(values.lengths, from, to);
        }

        @Override
        void scatter(BinaryArray dense, int[] positions, int count, BinaryArray out) {
            INTS.scatter(dense.starts, positions, count, out.starts);
            INTS.scatter(dense.lengths, positions, count, out.lengths);
        }

        @Override
        void copy(BinaryArray source, int from, BinaryArray target, int to, int count) {
            System.arraycopy(source.starts, from, target.starts, to, count);
            System.arraycopy(source.lengths, from, target.lengths, to, count);
        }
    }
}
