package dev.inlay.encoding.decode;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** PLAIN values of one width, back to back. The decoders of numbers are generated. */
abstract class FixedWidthDecoder<A> extends Decoder<A> {
    final int width;

    FixedWidthDecoder(ArrayType<A> arrayType, int width) {
        super(arrayType);
        this.width = width;
    }

    @Override
    public final void skip(int count) {
        advance(count);
    }

    /** Steps over {@code count} values, and returns where they start. */
    final int advance(int count) {
        return takeBytes((long) count * width);
    }

    /** The bytes of the values that are left. */
    final ByteBuffer rest() {
        return ByteBuffer.wrap(data, position, end - position).order(ByteOrder.LITTLE_ENDIAN);
    }
}
