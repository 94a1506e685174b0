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
            int start = takeBytes(decodeLengths(step));
            for (int i = 0; i < step; i++) {
                out.starts[offset + done + i] = start;
                out.lengths[offset + done + i] = (int) decoded[i];
                start += (int) decoded[i];
            }
        }
        out.borrow(data, offset, count);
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
