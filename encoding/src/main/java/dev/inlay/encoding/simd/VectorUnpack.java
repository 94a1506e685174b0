package dev.inlay.encoding.simd;

import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MAX;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** Unpacks groups of eight values: each lane takes the four bytes in which its value starts, and shifts the rest out. */
public final class VectorUnpack {
    /** A group of the widest values fills one vector. */
    public static final int MAX_WIDTH = 16;

    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_128;
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_128;

    // For each width, and each of a group's eight lanes.
    private static final byte[] SOURCES = new byte[32 * (MAX_WIDTH + 1)];
    private static final int[] SHIFTS = new int[8 * (MAX_WIDTH + 1)];

    static {
        for (int lane = 0; lane < SHIFTS.length; lane++) {
            int bit = (lane / 8) * (lane % 8);
            SHIFTS[lane] = 32 - lane / 8 - bit % 8;
            for (int i = 0; i < 4; i++) {
                SOURCES[4 * lane + i] = (byte) Math.min(bit / 8 + i, 15);
            }
        }
    }

    private VectorUnpack() {}

    /** Unpacks values of 1 to {@link #MAX_WIDTH} bits, and returns the greatest. It loads 16 bytes for each group. */
    public static int unpack(int width, byte[] in, int start, int[] out, int offset, int groups) {
        ByteVector lowSources = ByteVector.fromArray(BYTES, SOURCES, 32 * width);
        ByteVector highSources = ByteVector.fromArray(BYTES, SOURCES, 32 * width + 16);
        IntVector lowShifts = IntVector.fromArray(INTS, SHIFTS, 8 * width);
        IntVector highShifts = IntVector.fromArray(INTS, SHIFTS, 8 * width + 4);
        IntVector greatest = IntVector.zero(INTS);
        for (int to = offset, end = offset + 8 * groups; to < end; to += 8, start += width) {
            ByteVector group = ByteVector.fromArray(BYTES, in, start);
            IntVector low = lowSources
                    .selectFrom(group)
                    .reinterpretAsInts()
                    .lanewise(LSHL, lowShifts)
                    .lanewise(LSHR, 32 - width);
            IntVector high = highSources
                    .selectFrom(group)
                    .reinterpretAsInts()
                    .lanewise(LSHL, highShifts)
                    .lanewise(LSHR, 32 - width);
            low.intoArray(out, to);
            high.intoArray(out, to + 4);
            greatest = greatest.max(low.max(high));
        }
        return greatest.reduceLanes(MAX);
    }
}
