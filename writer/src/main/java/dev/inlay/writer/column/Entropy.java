package dev.inlay.writer.column;

/** A cheap sign of how well bytes compress, by which to notice that a column's data has changed. */
final class Entropy {
    /** So many pieces of so many bytes are looked at, evenly spread. */
    private static final int PIECES = 32;

    private static final int PIECE_BYTES = 32;

    private Entropy() {}

    /** The collision entropy of a sample of the bytes, as a share of their size: 1 for random bytes, 0 for equal ones. */
    static double share(byte[] bytes, int size) {
        int[] counts = new int[256];
        int stride = Math.max(PIECE_BYTES, size / PIECES);
        long collisions = 1;
        long seen = 0;
        for (long start = 0; start < size; start += stride) {
            for (int i = (int) start; i < Math.min(size, start + PIECE_BYTES); i++, seen++) {
                collisions += counts[bytes[i] & 0xFF]++;
            }
        }
        double pairs = 1 + seen * (seen - 1) / 2.0;
        return Math.min(1, StrictMath.log(pairs / (double) collisions) / StrictMath.log(256));
    }

    /** Whether two measures of size differ by so little that what is known of one page holds for the other. */
    static boolean areAlike(double a, double b) {
        return Math.abs(a - b) <= 0.125 * Math.max(a, b);
    }
}
