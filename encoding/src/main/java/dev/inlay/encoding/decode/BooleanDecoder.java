package dev.inlay.encoding.decode;

import dev.inlay.encoding.simd.Simd;
import dev.inlay.encoding.simd.VectorBooleans;
import dev.inlay.vector.Bitmaps;

/** Booleans of one bit each: for RLE in hybrid runs after their length, for PLAIN as if in one packed run. */
final class BooleanDecoder extends Decoder<boolean[]> {
    private static final int STEP = 4096;

    /** The eight booleans of each byte. */
    private static final boolean[] EXPANDED = new boolean[256 * 8];

    static {
        for (int i = 0; i < EXPANDED.length; i++) {
            EXPANDED[i] = ((i / 8) >>> (i % 8) & 1) != 0;
        }
    }

    private final HybridDecoder runs = new HybridDecoder("boolean");
    private final long[] bits = new long[Bitmaps.words(STEP)];
    private final boolean plain;

    BooleanDecoder(boolean plain) {
        super(ArrayType.BOOLEANS);
        this.plain = plain;
    }

    @Override
    public void open(byte[] data, int start, int end) {
        if (plain || start == end) { // A page of nulls may leave out the length.
            runs.openPacked(data, start, 1, 2, (int) Math.min(8L * (end - start), Integer.MAX_VALUE));
        } else {
            runs.openWithLength(data, start, end, 1);
        }
    }

    @Override
    public void read(boolean[] out, int offset, int count) {
        for (int done = 0; done < count; done += STEP) {
            int step = Math.min(count - done, STEP);
            runs.readPacked(bits, 0, step);
            expand(bits, step, out, offset + done);
        }
    }

    @Override
    public void skip(int count) {
        runs.skip(count);
    }

    private static void expand(long[] bits, int count, boolean[] out, int offset) {
        int i = Simd.ENABLED ? VectorBooleans.expand(bits, count, out, offset) : 0;
        for (; i < count - 7; i += 8) {
            System.arraycopy(EXPANDED, 8 * ((int) (bits[i >>> 6] >>> i) & 0xFF), out, offset + i, 8);
        }
        for (; i < count; i++) {
            out[offset + i] = Bitmaps.get(bits, i);
        }
    }
}
