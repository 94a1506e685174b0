package dev.inlay.encoding.decode;

import dev.inlay.CorruptFileException;
import dev.inlay.vector.Float16;
import java.nio.ByteBuffer;

/** From physical values to those of a vector, where the two differ. */
final class Conversions {
    private Conversions() {}

    static void widen(int[] stored, int count, long[] out, int offset) {
        for (int i = 0; i < count; i++) {
            out[offset + i] = stored[i];
        }
    }

    static void truncate(long[] stored, int count, int[] out, int offset) {
        for (int i = 0; i < count; i++) {
            out[offset + i] = (int) stored[i];
        }
    }

    static void float16(BinaryArray stored, int count, float[] out, int offset) {
        byte[] data = stored.data();
        for (int i = 0; i < count; i++) {
            int start = stored.starts[i];
            out[offset + i] = Float16.toFloat((data[start] & 0xFF) | (data[start + 1] << 8));
        }
    }

    /** Big-endian two's complement of any length; no bytes at all mean 0. */
    static void narrowDecimal(BinaryArray stored, int count, long[] out, int offset) {
        byte[] data = stored.data();
        for (int i = 0; i < count; i++) {
            int start = stored.starts[i];
            int length = stored.lengths[i];
            out[offset + i] = length > 0 && length <= 8 && start <= data.length - 8
                    ? Long.reverseBytes(LittleEndian.getLong(data, start)) >> (64 - 8 * length)
                    : bigEndian(data, start, length);
        }
    }

    private static long bigEndian(byte[] data, int start, int length) {
        long value = length == 0 ? 0 : data[start];
        for (int i = 1; i < length; i++) {
            if (value != (value << 8) >> 8) {
                throw new CorruptFileException("A decimal has more digits than its precision allows");
            }
            value = (value << 8) | (data[start + i] & 0xFF);
        }
        return value;
    }

    /** For integers annotated with more digits than they can hold. */
    static void wideDecimal(long[] stored, int count, BinaryArray out, int offset) {
        out.own(offset);
        int start = out.claim(8L * count);
        ByteBuffer.wrap(out.data(), start, 8 * count).asLongBuffer().put(stored, 0, count);
        for (int i = 0; i < count; i++) {
            out.starts[offset + i] = start + 8 * i;
            out.lengths[offset + i] = 8;
        }
    }
}
