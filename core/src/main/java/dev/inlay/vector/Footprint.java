package dev.inlay.vector;

/** Measures the memory that some slots of a vector take. */
final class Footprint {
    /** A vector's object and the headers of its arrays. */
    private static final int OVERHEAD = 64;

    private Footprint() {}

    /** If {@code shared}, binaries that lie in the same bytes count as a copy keeps them; else each counts in full. */
    static long of(ColumnVector vector, int from, int to, boolean shared) {
        long count = (long) to - from;
        long bytes = count * vector.layout().slotBytes() + (vector.validity() == null ? 0 : count / 8);
        ColumnVector inner = vector instanceof MapVector maps ? maps.entries() : vector;
        if (inner instanceof BinaryVector binaries) {
            long values = valueBytes(binaries, from, to);
            bytes += shared ? Math.min(values, binaries.array().length) : values;
        } else if (inner instanceof ListVector lists) {
            // The offsets of null lists may be anything, so they are held to the elements that there are.
            int end = Math.max(0, Math.min(lists.offsets()[to], lists.elements().size()));
            bytes += of(lists.elements(), Math.max(0, Math.min(lists.offsets()[from], end)), end, shared);
        } else if (inner instanceof StructVector structs) {
            for (ColumnVector field : structs.fields()) {
                bytes += of(field, from, to, shared);
            }
        }
        return OVERHEAD + bytes;
    }

    /** As {@link #of}, without the overhead of the struct that only wraps the columns of a batch. */
    static long ofRows(StructVector rows, int from, int to, boolean shared) {
        return of(rows, from, to, shared) - OVERHEAD;
    }

    private static long valueBytes(BinaryVector vector, int from, int to) {
        long sum = 0;
        int[] lengths = vector.lengths();
        int[] ids = vector.ids();
        long[] validity = vector.validity();
        if (validity == null && ids == null) {
            for (int i = from; i < to; i++) {
                sum += lengths[i];
            }
            return sum;
        }
        for (int i = from; i < to; i++) {
            int entry = ids == null ? i : ids[i];
            // A slot under a null struct may hold any id. The product spares a branch that nulls would mispredict.
            if (entry >= 0 && entry < lengths.length) {
                sum += lengths[entry] * (validity == null ? 1 : validity[i >>> 6] >>> i & 1);
            }
        }
        return sum;
    }
}
