package dev.inlay.encoding.simd;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** Bit unpacking for any width: shuffle each value's four bytes into its lane, shift, and mask. */
public final class VectorUnpack {
    /** A wider value may straddle five bytes. */
    public static final int MAX_WIDTH = 25;

    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_128;
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_128;

    /** For each width, where the bytes of eight values lie, counted from the byte that their half starts in. */
    private static final byte[] SOURCES = new byte[(MAX_WIDTH + 1) * 32];

    private static final int[] SHIFTS = new int[(MAX_WIDTH + 1) * 8];

    static {
        for (int width = 0; width <= MAX_WIDTH; width++) {
            for (int value = 0; value < 8; value++) {
                int bit = value * width - (value < 4 ? 0 : 8 * (width / 2));
                SHIFTS[width * 8 + value] = bit & 7;
                for (int i = 0; i < 4; i++) {
                    SOURCES[width * 32 + value * 4 + i] = (byte) (bit / 8 + i);
                }
            }
        }
    }

    private VectorUnpack() {}

    /** Unpacks groups of eight values; loads up to 16 bytes past the last. */
    public static void unpack(int width, byte[] in, int start, int[] out, int offset, int groups) {
        ByteVector lowSources = ByteVector.fromArray(BYTES, SOURCES, width * 32);
        ByteVector highSources = ByteVector.fromArray(BYTES, SOURCES, width * 32 + 16);
        IntVector lowShifts = IntVector.fromArray(INTS, SHIFTS, width * 8);
        IntVector highShifts = IntVector.fromArray(INTS, SHIFTS, width * 8 + 4);
        int mask = (1 << width) - 1;
        for (int to = offset, from = start; to < offset + 8 * groups; to += 8, from += width) {
            lowSources
                    .selectFrom(ByteVector.fromArray(BYTES, in, from))
                    .reinterpretAsInts()
                    .lanewise(VectorOperators.LSHR, lowShifts)
                    .and(mask)
                    .intoArray(out, to);
            highSources
                    .selectFrom(ByteVector.fromArray(BYTES, in, from + (width >> 1)))
                    .reinterpretAsInts()
                    .lanewise(VectorOperators.LSHR, highShifts)
                    .and(mask)
                    .intoArray(out, to + 4);
        }
    }
}
