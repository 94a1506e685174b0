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

    public abstract void clear(A values, int count);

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

    /** Spreads {@code dense} over the slots of {@code out} that are set in {@code validity}; the others stay as they are. */
    public void spread(A dense, long[] validity, int size, A out, Buffer<int[]> scratch) {
        int count = Bitmaps.count(validity, 0, size);
        // Where nulls are few, copying the runs between them beats moving single values.
        if (size - count > size / (slotBytes() == 1 ? 7 : 11)) {
            int[] positions = scratch.reserve(count + 3L);
            Bitmaps.positions(validity, size, positions);
            scatter(dense, positions, count, out);
            return;
        }
        int from = 0;
        int runStart = 0;
        for (int at = 0; at < size; at += 64) {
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
