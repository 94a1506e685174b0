package dev.inlay.encoding.simd;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** From bits to booleans: each byte of a word goes to eight lanes, each of which keeps its own bit. */
public final class VectorBooleans {
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_128;
    private static final byte[] SOURCES = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    private static final byte[] SHIFTS = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};

    private VectorBooleans() {}

    /** Expands the first {@code count} bits in sixteens, and returns how many that was. */
    public static int expand(long[] bits, int count, boolean[] out, int offset) {
        ByteVector sources = ByteVector.fromArray(BYTES, SOURCES, 0);
        ByteVector shifts = ByteVector.fromArray(BYTES, SHIFTS, 0);
        int end = count & -16;
        for (int i = 0; i < end; i += 16) {
            sources.selectFrom(LongVector.broadcast(LongVector.SPECIES_128, bits[i >>> 6] >>> i)
                            .reinterpretAsBytes())
                    .lanewise(VectorOperators.LSHR, shifts)
                    .intoBooleanArray(out, offset + i);
        }
        return end;
    }
}
