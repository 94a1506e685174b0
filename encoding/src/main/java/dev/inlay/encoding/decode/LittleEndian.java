package dev.inlay.encoding.decode;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Unaligned access to byte arrays. */
final class LittleEndian {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private LittleEndian() {}

    static int getInt(byte[] data, int position) {
        return (int) INT.get(data, position);
    }

    static long getLong(byte[] data, int position) {
        return (long) LONG.get(data, position);
    }

    static float getFloat(byte[] data, int position) {
        return Float.intBitsToFloat(getInt(data, position));
    }

    static double getDouble(byte[] data, int position) {
        return Double.longBitsToDouble(getLong(data, position));
    }

    static void setInt(byte[] data, int position, int value) {
        INT.set(data, position, value);
    }
}
