package dev.inlay.encoding.decode;

import dev.inlay.internal.Bitmaps;

/** RLE for BOOLEAN: hybrid runs of one bit, after their length. */
final class RleBooleanDecoder extends Decoder<boolean[]> {
    private static final int STEP = 1024;

    private final HybridDecoder runs = new HybridDecoder("boolean");
    private final long[] bits = new long[Bitmaps.words(STEP)];

    RleBooleanDecoder() {
        super(Lane.BOOLEANS);
    }

    @Override
    public void open(byte[] data, int start, int end) {
        if (start == end) {
            runs.open(data, start, end, 1, 2); // A page of nulls may leave out the length.
        } else {
            runs.openWithLength(data, start, end, 1);
        }
    }

    @Override
    public void read(boolean[] out, int offset, int count) {
        for (int done = 0; done < count; done += STEP) {
            int step = Math.min(count - done, STEP);
            runs.readBits(bits, 0, step);
            for (int i = 0; i < step; i++) {
                out[offset + done + i] = Bitmaps.get(bits, i);
            }
        }
    }

    @Override
    public void skip(int count) {
        runs.skip(count);
    }
}
