package dev.inlay.encoding.decode;

import dev.inlay.MemoryBudget;
import dev.inlay.schema.Layout;
import dev.inlay.vector.Bitmaps;

/**
 * The few loops that depend on the type of an array, so that the logic around them is written once.
 *
 * @param <A> a primitive array, or {@link BinaryArray}
 */
@SuppressWarnings("ClassInitializationDeadlock") // Nothing but these constants refers to a subclass.
public abstract class ArrayType<A> {
    public static final ArrayType<boolean[]> BOOLEANS = new BooleanArrayType();
    public static final ArrayType<int[]> INTS = new IntArrayType();
    public static final ArrayType<long[]> LONGS = new LongArrayType();
    public static final ArrayType<float[]> FLOATS = new FloatArrayType();
    public static final ArrayType<double[]> DOUBLES = new DoubleArrayType();
    public static final ArrayType<BinaryArray> BINARIES = new BinaryArray.BinaryArrayType();

    ArrayType() {}

    public static ArrayType<?> of(Layout layout) {
        return switch (layout) {
            case BOOLEANS -> BOOLEANS;
            case INTS -> INTS;
            case LONGS -> LONGS;
            case FLOATS -> FLOATS;
            case DOUBLES -> DOUBLES;
            case BINARIES -> BINARIES;
            case LISTS, MAPS, STRUCTS -> throw new IllegalArgumentException(layout + " are not values");
        };
    }

    public abstract A allocate(int capacity);

    public abstract int capacity(A values);

    /** The memory that one slot takes. */
    public abstract int slotBytes();

    /** Sets {@code out[offset + i]} to {@code source[positions[i]]}. In place, positions must ascend. */
    public abstract void gather(A source, int[] positions, int count, A out, int offset);

    public abstract void clear(A values, int from, int to);

    /** Sets the slots from {@code from} up to {@code to} to one entry. */
    abstract void repeat(A entries, int id, A out, int from, int to);

    /** Does what {@link #spread} does for the first {@code words} of the bitmap, slot by slot. */
    abstract void spreadWords(A dense, int count, long[] validity, int words, A out);

    /** Sets {@code out[positions[i]]} to {@code dense[i]}. */
    abstract void scatter(A dense, int[] positions, int count, A out);

    abstract void copy(A source, int from, A target, int to, int count);

    /** {@code values}, or a larger array with their first {@code keep}, that has room for {@code capacity}. */
    public final A ensure(A values, int keep, long capacity, MemoryBudget.Account memory) {
        int old = capacity(values);
        if (capacity <= old) {
            return values;
        }
        int grown = BinaryArray.grownSize(old, capacity);
        memory.reserve((long) (grown - old) * slotBytes(), "A batch");
        return resize(values, keep, grown, memory);
    }

    A resize(A values, int keep, int capacity, MemoryBudget.Account memory) {
        A resized = allocate(capacity);
        copy(values, 0, resized, 0, keep);
        return resized;
    }

    /**
     * Spreads the first {@code count} of {@code dense} over the slots of {@code out} that are set in {@code validity},
     * which are as many. The other slots get the value that follows those in {@code dense}.
     */
    public void spread(A dense, int count, long[] validity, int size, A out, Buffer<int[]> scratch) {
        // Few values are moved one by one, few nulls leave long runs to copy, and in between every slot is visited.
        if (count < size / 2) {
            int[] positions = scratch.reserve(count + 3L);
            Bitmaps.positions(validity, size, positions);
            repeat(dense, count, out, 0, size);
            scatter(dense, positions, count, out);
            return;
        }
        int runStart = size - count > size / 24 ? size & -64 : 0;
        spreadWords(dense, count, validity, runStart / 64, out);
        repeat(dense, count, out, runStart, size);
        int from = Bitmaps.count(validity, 0, runStart);
        for (int at = runStart; at < size; at += 64) {
            for (long nulls = ~validity[at >>> 6] & Bitmaps.mask(at, size); nulls != 0; nulls &= nulls - 1) {
                int hole = at + Long.numberOfTrailingZeros(nulls);
                copy(dense, from, out, runStart, hole - runStart);
                from += hole - runStart;
                runStart = hole + 1;
            }
        }
        copy(dense, from, out, runStart, size - runStart);
    }
}
