package dev.inlay.encoding.decode;

/** DELTA_LENGTH_BYTE_ARRAY: all lengths, delta-encoded, then all bytes. */
final class DeltaLengthDecoder extends Decoder<BinaryArray> {
    private final DeltaDecoder lengths = new DeltaDecoder();
    private final long[] decoded = new long[256];

    DeltaLengthDecoder() {
        super(ArrayType.BINARIES);
    }

    @Override
    public void open(byte[] data, int start, int end) {
        super.open(data, lengths.openAndMeasure(data, start, end), end);
    }

    @Override
    public void read(BinaryArray out, int offset, int count) {
        for (int done = 0; done < count; done += decoded.length) {
            int step = Math.min(count - done, decoded.length);
            lengths.read(decoded, 0, step);
            takeBytes(layOut(decoded, step, position, out.starts, out.lengths, offset + done) - position);
        }
        out.borrow(data, offset, count);
    }

    /** Puts values end to end from {@code start}, and returns their end. A negative length goes past any page. */
    private static long layOut(long[] decoded, int count, long start, int[] starts, int[] lengths, int offset) {
        for (int i = 0; i < count; i++) {
            starts[offset + i] = (int) start;
            lengths[offset + i] = (int) decoded[i];
            start += decoded[i] & 0xFFFF_FFFFL;
        }
        return start;
    }

    @Override
    public void skip(int count) {
        for (; count > 0; count -= decoded.length) {
            takeBytes(decodeLengths(Math.min(count, decoded.length)));
        }
    }

    /** Returns their sum, in which a negative length counts as more than any page holds. */
    private long decodeLengths(int count) {
        lengths.read(decoded, 0, count);
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += decoded[i] & 0xFFFF_FFFFL;
        }
        return total;
    }
}
