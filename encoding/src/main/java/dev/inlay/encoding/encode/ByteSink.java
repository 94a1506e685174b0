package dev.inlay.encoding.encode;

import dev.inlay.LimitExceededException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of little-endian bytes, with slack behind them so that loops may load and store whole words. */
public final class ByteSink {
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static final int SLACK = 32;

    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 8;
    private static final byte[] EMPTY = new byte[0];

    private byte[] bytes = EMPTY;
    private int size;

    public byte[] array() {
        return bytes;
    }

    public int size() {
        return size;
    }

    /** Moves the end: back to drop bytes, or forward over bytes stored after {@link #ensure}. */
    public void setSize(int size) {
        this.size = size;
    }

    /** Empties the sink and gives up its memory. */
    public void release() {
        bytes = EMPTY;
        size = 0;
    }

    /** Makes room for {@code more} bytes and returns the array. */
    public byte[] ensure(long more) {
        long needed = size + more + SLACK;
        if (needed > bytes.length) {
            if (needed > MAX_CAPACITY) {
                throw new LimitExceededException("A page cannot hold " + needed + " bytes; split its largest row");
            }
            bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_CAPACITY, Math.max(needed, bytes.length * 3L / 2)));
        }
        return bytes;
    }

    public void putByte(int value) {
        ensure(1)[size++] = (byte) value;
    }

    /** Appends the low {@code width} bytes of {@code value}. */
    public void putNumber(long value, int width) {
        LONG.set(ensure(width), size, value);
        size += width;
    }

    public void put(byte[] source, int from, int length) {
        System.arraycopy(source, from, ensure(length), size, length);
        size += length;
    }

    /** Leaves room for a four-byte length, and returns what {@link #endLength} needs to fill it in. */
    public int beginLength() {
        putNumber(0, Integer.BYTES);
        return size;
    }

    public void endLength(int begin) {
        INT.set(bytes, begin - Integer.BYTES, size - begin);
    }

    void putVarint(long value) {
        byte[] out = ensure(10);
        for (; (value & ~0x7FL) != 0; value >>>= 7) {
            out[size++] = (byte) (value | 0x80);
        }
        out[size++] = (byte) value;
    }

    void putZigZag(long value) {
        putVarint((value << 1) ^ (value >> 63));
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }
}
