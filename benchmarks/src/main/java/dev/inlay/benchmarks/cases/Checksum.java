package dev.inlay.benchmarks.cases;

import java.util.List;

/**
 * What a contender saw. Nulls count as zero.
 *
 * @param rows how many rows
 * @param integers the wrapping sum of all integers, unscaled decimals, dates, timestamps, true booleans and lengths of
 *     strings in bytes, at any depth
 * @param reals the sum of all floats and doubles
 */
public record Checksum(long rows, long integers, double reals) {
    /** What an operation returns when it has seen no values. It agrees with no table. */
    public static final Checksum NONE = new Checksum(-1, 0, 0);

    /** Engines add doubles in different orders, which moves the last digits of the sum. */
    private static final double TOLERANCE = 1e-10;

    /** The checksum of all the parts' rows together. */
    public static Checksum sum(List<Checksum> parts) {
        return new Checksum(
                parts.stream().mapToLong(Checksum::rows).sum(),
                parts.stream().mapToLong(Checksum::integers).sum(),
                parts.stream().mapToDouble(Checksum::reals).sum());
    }

    /** Throws unless {@code actual} describes the same values. */
    public void require(Checksum actual) {
        boolean sameReals = Math.abs(reals - actual.reals) <= TOLERANCE * Math.abs(reals);
        if (rows != actual.rows || integers != actual.integers || !sameReals) {
            throw new IllegalStateException("Wrong result: expected " + this + " but got " + actual);
        }
    }
}
