package dev.inlay.encoding.decode;

/** PLAIN for BYTE_ARRAY: each value follows its 4-byte length. */
final class PlainByteArrayDecoder extends Decoder<BinaryArray> {
    PlainByteArrayDecoder() {
        super(ArrayType.BINARIES);
    }

    @Override
    public void read(BinaryArray out, int offset, int count) {
        byte[] in = data;
        int[] starts = out.starts;
        int[] lengths = out.lengths;
        int at = position;
        for (int i = offset; i < offset + count; i++) {
            int length = lengthAt(in, at, end);
            starts[i] = at + 4;
            lengths[i] = length;
            at += 4 + length;
        }
        position = at;
        out.borrow(in, offset, count);
    }

    @Override
    public void skip(int count) {
        int at = position;
        for (int i = 0; i < count; i++) {
            at += 4 + lengthAt(data, at, end);
        }
        position = at;
    }

    private static int lengthAt(byte[] in, int at, int end) {
        int length = LittleEndian.getInt(in, at);
        if (length < 0 || length > end - at - 4) {
            throw endedEarly();
        }
        return length;
    }
}
