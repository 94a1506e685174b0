package dev.inlay.encoding.simd;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Joins the streams of BYTE_STREAM_SPLIT, sixteen values at a time. Each stream's bytes are first dealt out to the lanes
 * in which their values will end; then streams trade bytes, pairs and fours within those lanes.
 */
public final class VectorStreams {
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_128;
    private static final byte[] TO_FOUR_LANES = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    private static final byte[] TO_TWO_LANES = {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15};

    private VectorStreams() {}

    /** Joins values of four or eight bytes from {@code start} of each stream, and returns how many it got to. */
    public static int join(byte[] data, int start, int streamLength, int width, int count, byte[] out) {
        int end = width == 4 || width == 8 ? count & -16 : 0;
        for (int stream = 0; stream < width && end > 0; stream += 4) {
            joinFour(data, start + stream * streamLength, streamLength, width, end, out, 16 * stream);
        }
        if (width == 8) {
            joinHalves(out, 8 * end);
        }
        return end;
    }

    private static void joinFour(byte[] data, int start, int stride, int width, int count, byte[] out, int to) {
        ByteVector deal = ByteVector.fromArray(BYTES, width == 4 ? TO_FOUR_LANES : TO_TWO_LANES, 0);
        LongVector bytes = LongVector.broadcast(LongVector.SPECIES_128, 0x00FF_00FF_00FF_00FFL);
        LongVector pairs = LongVector.broadcast(LongVector.SPECIES_128, 0x0000_FFFF_0000_FFFFL);
        for (int from = start; from < start + count; from += 16, to += 16 * width) {
            LongVector a =
                    deal.selectFrom(ByteVector.fromArray(BYTES, data, from)).reinterpretAsLongs();
            LongVector b = deal.selectFrom(ByteVector.fromArray(BYTES, data, from + stride))
                    .reinterpretAsLongs();
            LongVector c = deal.selectFrom(ByteVector.fromArray(BYTES, data, from + 2 * stride))
                    .reinterpretAsLongs();
            LongVector d = deal.selectFrom(ByteVector.fromArray(BYTES, data, from + 3 * stride))
                    .reinterpretAsLongs();
            LongVector ab = a.lanewise(VectorOperators.LSHR, 8)
                    .lanewise(VectorOperators.XOR, b)
                    .and(bytes);
            LongVector cd = c.lanewise(VectorOperators.LSHR, 8)
                    .lanewise(VectorOperators.XOR, d)
                    .and(bytes);
            a = a.lanewise(VectorOperators.XOR, ab.lanewise(VectorOperators.LSHL, 8));
            b = b.lanewise(VectorOperators.XOR, ab);
            c = c.lanewise(VectorOperators.XOR, cd.lanewise(VectorOperators.LSHL, 8));
            d = d.lanewise(VectorOperators.XOR, cd);
            LongVector ac = a.lanewise(VectorOperators.LSHR, 16)
                    .lanewise(VectorOperators.XOR, c)
                    .and(pairs);
            LongVector bd = b.lanewise(VectorOperators.LSHR, 16)
                    .lanewise(VectorOperators.XOR, d)
                    .and(pairs);
            a.lanewise(VectorOperators.XOR, ac.lanewise(VectorOperators.LSHL, 16))
                    .reinterpretAsBytes()
                    .intoArray(out, to);
            b.lanewise(VectorOperators.XOR, bd.lanewise(VectorOperators.LSHL, 16))
                    .reinterpretAsBytes()
                    .intoArray(out, to + 16);
            c.lanewise(VectorOperators.XOR, ac).reinterpretAsBytes().intoArray(out, to + 32);
            d.lanewise(VectorOperators.XOR, bd).reinterpretAsBytes().intoArray(out, to + 48);
        }
    }

    /** In each 128 bytes, the first half has the low four bytes of sixteen values and the second the high four. */
    private static void joinHalves(byte[] values, int length) {
        for (int i = 0; i < length / 2; i += 16) {
            int at = i + (i & -64);
            LongVector low = ByteVector.fromArray(BYTES, values, at).reinterpretAsLongs();
            LongVector high = ByteVector.fromArray(BYTES, values, at + 64).reinterpretAsLongs();
            LongVector traded = low.lanewise(VectorOperators.LSHR, 32)
                    .lanewise(VectorOperators.XOR, high)
                    .and(0xFFFF_FFFFL);
            low.lanewise(VectorOperators.XOR, traded.lanewise(VectorOperators.LSHL, 32))
                    .reinterpretAsBytes()
                    .intoArray(values, at);
            high.lanewise(VectorOperators.XOR, traded).reinterpretAsBytes().intoArray(values, at + 64);
        }
    }
}
