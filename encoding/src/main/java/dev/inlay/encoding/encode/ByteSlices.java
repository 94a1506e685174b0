package dev.inlay.encoding.encode;

/** Byte strings that lie anywhere in another's array: those whose start and length stand from {@code from} up to {@code to}. */
@SuppressWarnings("ArrayRecordComponent")
public record ByteSlices(byte[] data, int[] starts, int[] lengths, int from, int to) {
    public int count() {
        return to - from;
    }

    /** All but the first {@code count}. */
    public ByteSlices skip(int count) {
        return new ByteSlices(data, starts, lengths, from + count, to);
    }
}
