package dev.inlay.encoding.decode;

/** PLAIN for BOOLEAN: one bit each, lowest first. */
final class PlainBooleanDecoder extends Decoder<boolean[]> {
    private long bit;

    PlainBooleanDecoder() {
        super(Lane.BOOLEANS);
    }

    @Override
    public void open(byte[] data, int start, int end) {
        super.open(data, start, end);
        bit = 8L * start;
    }

    @Override
    public void read(boolean[] out, int offset, int count) {
        long first = bit;
        skip(count);
        for (int done = 0; done < count; done += 56) {
            long word = BitPacking.wordAt(data, first + done);
            int step = Math.min(56, count - done);
            for (int i = 0; i < step; i++) {
                out[offset + done + i] = ((word >>> i) & 1) != 0;
            }
        }
    }

    @Override
    public void skip(int count) {
        bit += count;
        if (bit > 8L * end) {
            throw endedEarly();
        }
    }
}
