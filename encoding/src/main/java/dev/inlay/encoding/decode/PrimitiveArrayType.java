package dev.inlay.encoding.decode;

/** A primitive array type, into which dictionary entries can go straight from their packed ids. */
public abstract class PrimitiveArrayType<A> extends ArrayType<A> {
    /** The widest ids that {@link #lookUp} takes: four of them fill a word. */
    static final int MAX_WIDTH = 16;

    PrimitiveArrayType() {}

    /** Sets the slots from {@code from} up to {@code to}, a multiple of eight, by the ids packed at {@code start}. */
    abstract void lookUp(A entries, byte[] ids, int start, int width, A out, int from, int to);

    /** Fills {@code size} slots, rounded up to sixteen, from the arrays of a {@link PairTable}. See {@link NarrowIds}. */
    abstract void lookUpPairs(A firsts, A seconds, long[] ids, int width, long[] validity, int size, A out);
}
