package dev.inlay.writer.input;

/** Decimals as big-endian two's complement bytes. */
public final class DecimalBytes {
    private DecimalBytes() {}

    /** Skips the leading bytes that only repeat the sign. */
    public static int firstSignificant(byte[] bytes, int from, int to) {
        while (from < to - 1 && bytes[from] == bytes[from + 1] >> 7) {
            from++;
        }
        return from;
    }
}
