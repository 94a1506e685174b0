package dev.inlay.encoding.decode;

/**
 * What two neighbouring slots hold, for each value of the next two {@link NarrowIds} and of the slots' two validity bits.
 * The index is {@code ids << 2 | validity}. Immutable.
 */
public final class PairTable<A> {
    /**
     * For each byte of a validity bitmap, how many of its first two, four, six and eight bits are set, in a byte each.
     */
    static final int[] PRESENT_SO_FAR = new int[256];

    static {
        for (int valid = 0; valid < PRESENT_SO_FAR.length; valid++) {
            for (int pair = 0; pair < 4; pair++) {
                PRESENT_SO_FAR[valid] |= Integer.bitCount(valid & ((4 << (2 * pair)) - 1)) << (8 * pair);
            }
        }
    }

    final PrimitiveArrayType<A> arrayType;
    final A firsts;
    final A seconds;

    private PairTable(PrimitiveArrayType<A> arrayType, A firsts, A seconds) {
        this.arrayType = arrayType;
        this.firsts = firsts;
        this.seconds = seconds;
    }

    /** A table of the ids themselves, in which a null has the id after the last of the {@code size} entries. */
    public static PairTable<int[]> ofIds(int size, int width) {
        int mask = (1 << width) - 1;
        int[] firsts = new int[4 << (2 * width)];
        int[] seconds = new int[firsts.length];
        for (int pair = 0; pair < firsts.length; pair++) {
            int ids = pair >>> 2;
            firsts[pair] = (pair & 1) == 0 ? size : Math.min(ids & mask, size);
            // A null takes no id, so the second slot then has the first.
            seconds[pair] = (pair & 2) == 0 ? size : Math.min((ids >>> (width * (pair & 1))) & mask, size);
        }
        return new PairTable<>((PrimitiveArrayType<int[]>) ArrayType.INTS, firsts, seconds);
    }

    /** A table of a dictionary's {@code size} entries, in which a null is zero. */
    public static <A> PairTable<A> of(PrimitiveArrayType<A> arrayType, A entries, int size, int width) {
        int reachable = Math.min(size, 1 << width);
        A withNull = arrayType.allocate(reachable + 1);
        arrayType.copy(entries, 0, withNull, 0, reachable);
        PairTable<int[]> ids = ofIds(reachable, width);
        int pairs = ids.firsts.length;
        PairTable<A> table = new PairTable<>(arrayType, arrayType.allocate(pairs), arrayType.allocate(pairs));
        arrayType.gather(withNull, ids.firsts, pairs, table.firsts, 0);
        arrayType.gather(withNull, ids.seconds, pairs, table.seconds, 0);
        return table;
    }

    public long bytes() {
        return 2L * arrayType.capacity(firsts) * arrayType.slotBytes();
    }
}
