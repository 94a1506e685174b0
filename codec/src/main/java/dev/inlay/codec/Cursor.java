package dev.inlay.codec;

import java.io.EOFException;

/** Reads the framing around compressed data, and never past the end of the page. */
final class Cursor {
    private final byte[] bytes;
    private final int end;
    private int position;

    Cursor(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.position = offset;
        this.end = offset + length;
    }

    int position() {
        return position;
    }

    int remaining() {
        return end - position;
    }

    /** Moves past {@code count} bytes, an unsigned number, and returns where they start. */
    int skip(int count) throws EOFException {
        if (Integer.compareUnsigned(count, remaining()) > 0) {
            throw new EOFException("it is cut short");
        }
        position += count;
        return position - count;
    }

    /** Reads a number of one to four bytes. */
    int littleEndian(int width) throws EOFException {
        int start = skip(width);
        int value = 0;
        for (int i = 0; i < width; i++) {
            value |= (bytes[start + i] & 0xFF) << (8 * i);
        }
        return value;
    }

    int bigEndianInt() throws EOFException {
        return Integer.reverseBytes(littleEndian(4));
    }
}
