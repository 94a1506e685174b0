package dev.inlay.encoding.encode;

import static dev.inlay.encoding.encode.ByteSink.INT;
import static dev.inlay.encoding.encode.ByteSink.LONG;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** PLAIN numbers and booleans. {@link ByteStrings} are held in PLAIN form to begin with. */
public final class PlainEncoder {
    private PlainEncoder() {}

    /** Encodes the low {@code width} bytes of each value. */
    public static void encode(long[] values, int count, int width, ByteSink sink) {
        byte[] out = sink.ensure((long) count * width);
        int at = sink.size();
        if (width == Long.BYTES) {
            ByteBuffer.wrap(out, at, count * width)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .put(values, 0, count);
        } else if (width == Integer.BYTES) {
            for (int i = 0; i < count; i++) {
                INT.set(out, at + i * Integer.BYTES, (int) values[i]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                LONG.set(out, at + i * width, values[i]);
            }
        }
        sink.setSize(at + count * width);
    }

    /** Encodes the bits from {@code from}, a multiple of eight, up to {@code to}, padded with zeros. */
    public static void encodeBits(long[] bitmap, int from, int to, ByteSink sink) {
        int length = (to - from + 7) / 8;
        byte[] out = sink.ensure(length);
        int at = sink.size();
        for (int i = 0, bit = from; i < length; i++, bit += 8) {
            out[at + i] = (byte) (bitmap[bit >>> 6] >>> bit);
        }
        if (to % 8 != 0) {
            out[at + length - 1] &= (byte) ((1 << (to % 8)) - 1);
        }
        sink.setSize(at + length);
    }
}
