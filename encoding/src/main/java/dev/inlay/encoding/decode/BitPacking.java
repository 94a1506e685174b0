package dev.inlay.encoding.decode;

/** Values of a fixed number of bits, packed from the lowest bit of each byte. Loads may reach into the padding. */
final class BitPacking {
    private BitPacking() {}

    /** At least 57 bits, starting at {@code bit}. */
    static long wordAt(byte[] in, long bit) {
        return LittleEndian.getLong(in, (int) (bit >>> 3)) >>> (bit & 7);
    }

    /** One value of up to 32 bits. */
    static int get(byte[] in, long bit, int width) {
        return (int) (wordAt(in, bit) & ((1L << width) - 1));
    }

    /** One value of 33 to 64 bits. */
    static long getWide(byte[] in, long bit, int width) {
        return (wordAt(in, bit) & 0xFFFF_FFFFL) | ((wordAt(in, bit + 32) & (-1L >>> (96 - width))) << 32);
    }

    /** Unpacks {@code count} values of up to 32 bits, the first of which starts at {@code bit}. */
    static void unpack(int width, byte[] in, long bit, int[] out, int offset, int count) {
        int end = offset + count;
        for (; (bit & 7) != 0 && offset < end; bit += width) {
            out[offset++] = get(in, bit, width);
        }
        int groups = (end - offset) >>> 3;
        ScalarUnpack.unpack(width, in, (int) (bit >>> 3), out, offset, groups);
        bit += 8L * groups * width;
        for (offset += 8 * groups; offset < end; bit += width) {
            out[offset++] = get(in, bit, width);
        }
    }
}
