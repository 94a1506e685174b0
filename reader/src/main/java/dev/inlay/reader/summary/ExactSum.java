package dev.inlay.reader.summary;

import java.math.BigInteger;

/** A sum of doubles without any rounding: one fixed-point number that spans their whole range, in units of 2^-1074. */
final class ExactSum {
    private static final int DIGIT_BITS = 32;
    private static final long DIGIT_MASK = 0xFFFF_FFFFL;
    private static final int DIGITS = 67;
    private static final int UNIT_EXPONENT = -1074;

    /** Digits take this many additions before they could overflow. */
    private static final int ADDITIONS_BETWEEN_CARRIES = 1 << 29;

    static final int BYTES = 8 * DIGITS + 64;

    /** The least significant first. Each has room to spare, so that an addition carries nothing. */
    private final long[] digits = new long[DIGITS];

    private int additions;

    /** The sum of the infinities and NaNs, or zero. */
    private double notFinite;

    void add(double value) {
        if (!Double.isFinite(value)) {
            notFinite += value;
            return;
        }
        long bits = Double.doubleToRawLongBits(value);
        int exponent = (int) (bits >>> 52) & 0x7FF;
        long significand = (bits & ((1L << 52) - 1)) | (exponent == 0 ? 0 : 1L << 52);
        int position = Math.max(exponent, 1) - 1;
        int digit = position / DIGIT_BITS;
        int shift = position % DIGIT_BITS;
        long sign = bits < 0 ? -1 : 1;
        long upper = significand >>> (DIGIT_BITS - shift);
        digits[digit] += sign * (significand << shift & DIGIT_MASK);
        digits[digit + 1] += sign * (upper & DIGIT_MASK);
        digits[digit + 2] += sign * (upper >>> DIGIT_BITS);
        if (++additions == ADDITIONS_BETWEEN_CARRIES) {
            carry();
        }
    }

    void add(ExactSum other) {
        notFinite += other.notFinite;
        for (int i = 0; i < DIGITS; i++) {
            digits[i] += other.digits[i];
        }
        carry();
    }

    private void carry() {
        for (int i = 0; i + 1 < DIGITS; i++) {
            digits[i + 1] += digits[i] >> DIGIT_BITS;
            digits[i] &= DIGIT_MASK;
        }
        additions = 0;
    }

    /** The double nearest to the sum, divided by {@code divisor}. The sum may lie beyond the doubles if the quotient does not. */
    double dividedBy(long divisor) {
        if (notFinite != 0) {
            return Double.isNaN(notFinite) ? Double.NaN : notFinite;
        }
        BigInteger units = BigInteger.ZERO;
        for (int i = DIGITS - 1; i >= 0; i--) {
            units = units.shiftLeft(DIGIT_BITS).add(BigInteger.valueOf(digits[i]));
        }
        // A long keeps more bits than a double. Its last one stands for all that are cut off, so it rounds as they
        // would.
        int cut = Math.max(0, units.bitLength() - 62);
        long leading = units.shiftRight(cut).longValue() | (cut > 0 && units.getLowestSetBit() < cut ? 1 : 0);
        double sum = Math.scalb((double) leading, cut + UNIT_EXPONENT);
        return Double.isFinite(sum) ? sum / divisor : Math.scalb((double) leading / divisor, cut + UNIT_EXPONENT);
    }
}
