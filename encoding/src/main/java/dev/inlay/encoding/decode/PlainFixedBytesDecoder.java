package dev.inlay.encoding.decode;

import java.util.Arrays;

/** PLAIN for FIXED_LEN_BYTE_ARRAY and INT96. */
final class PlainFixedBytesDecoder extends FixedWidthDecoder<BinaryArray> {
    PlainFixedBytesDecoder(int width) {
        super(ArrayType.BINARIES, width);
    }

    @Override
    public void read(BinaryArray out, int offset, int count) {
        int start = advance(count);
        int[] starts = out.starts;
        for (int i = 0; i < count; i++) {
            starts[offset + i] = start + i * width;
        }
        Arrays.fill(out.lengths, offset, offset + count, width);
        out.borrow(data, offset, count);
    }
}
