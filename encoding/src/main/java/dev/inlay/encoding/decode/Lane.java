package dev.inlay.encoding.decode;

import dev.inlay.MemoryBudget;
import dev.inlay.internal.Bitmaps;
import dev.inlay.schema.Layout;

/**
 * The few loops that depend on the type of an array, so that the logic around them is written once.
 *
 * @param <A> a primitive array, or {@link ByteStrings}
 */
@SuppressWarnings("ClassInitializationDeadlock") // Nothing but these constants refers to a subclass.
public abstract class Lane<A> {
    public static final Lane<boolean[]> BOOLEANS = new BooleanLane();
    public static final Lane<int[]> INTS = new IntLane();
    public static final Lane<long[]> LONGS = new LongLane();
    public static final Lane<float[]> FLOATS = new FloatLane();
    public static final Lane<double[]> DOUBLES = new DoubleLane();
    public static final Lane<ByteStrings> BINARIES = new ByteStrings.BinaryLane();

    /** With no more nulls than this in a word, copying the runs between them beats moving single values. */
    private static final int FEW_NULLS = 4;

    Lane() {}

    public static Lane<?> of(Layout layout) {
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

    /** Moves values from {@code dense[from]} on to {@code out[offset + bit]}, for each bit set in {@code word}. */
    abstract void scatterWord(A dense, int from, long word, A out, int offset);

    @SuppressWarnings("SuspiciousSystemArraycopy")
    void copy(A source, int from, A target, int to, int count) {
        System.arraycopy(source, from, target, to, count);
    }

    /** {@code values}, or a larger array with their first {@code keep}, that has room for {@code capacity}. */
    public final A ensure(A values, int keep, long capacity, MemoryBudget.Account memory) {
        int old = capacity(values);
        if (capacity <= old) {
            return values;
        }
        int grown = ByteStrings.grownSize(old, capacity);
        memory.reserve((long) (grown - old) * slotBytes(), "A batch");
        return resize(values, keep, grown, memory);
    }

    A resize(A values, int keep, int capacity, MemoryBudget.Account memory) {
        A resized = allocate(capacity);
        copy(values, 0, resized, 0, keep);
        return resized;
    }

    /** Spreads {@code dense} over the slots of {@code out} that are set in {@code validity}; the others become zero. */
    public void spread(A dense, long[] validity, int size, A out) {
        clear(out, size);
        scatter(dense, validity, size, out);
    }

    /** As {@link #spread}, but leaves the null slots as they are. */
    public final void scatter(A dense, long[] validity, int size, A out) {
        int from = 0;
        int runStart = 0; // Every slot from here up to the current word holds a value that has not been moved yet.
        for (int w = 0; w < Bitmaps.words(size); w++) {
            int base = w << 6;
            long inRange = size - base >= 64 ? -1L : ~(-1L << size);
            long nulls = ~validity[w] & inRange;
            if (Long.bitCount(nulls) <= FEW_NULLS) {
                for (; nulls != 0; nulls &= nulls - 1) {
                    int hole = base + Long.numberOfTrailingZeros(nulls);
                    copy(dense, from, out, runStart, hole - runStart);
                    from += hole - runStart;
                    runStart = hole + 1;
                }
            } else {
                if (runStart < base) {
                    copy(dense, from, out, runStart, base - runStart);
                    from += base - runStart;
                }
                scatterWord(dense, from, validity[w] & inRange, out, base);
                from += Long.bitCount(validity[w] & inRange);
                runStart = base + 64;
            }
        }
        if (runStart < size) {
            copy(dense, from, out, runStart, size - runStart);
        }
    }
}
