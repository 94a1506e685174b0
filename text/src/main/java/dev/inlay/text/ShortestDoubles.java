package dev.inlay.text;

import java.math.BigDecimal;
import java.math.MathContext;
import tools.jackson.core.io.NumberOutput;

/** Which decimal numbers survive being stored as a double: those that are the shortest text of one. */
final class ShortestDoubles {
    /** Every number of up to 15 digits survives. */
    private static final long SAFE_DIGITS = 1_000_000_000_000_000L;

    /** Far more than the rounding errors below, in units of the last digit. */
    private static final double MARGIN = 1e-6;

    /** The powers of ten that a double holds exactly. */
    private static final double[] POWERS = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22
    };

    private ShortestDoubles() {}

    /** The double that prints as {@code digits / 10^scale}, or NaN if there is none or it takes {@link #printsAs} to tell. */
    static double printedAs(long digits, int scale) {
        if (Math.abs(scale) >= POWERS.length) {
            return Double.NaN;
        } else if (digits < SAFE_DIGITS) {
            return scale >= 0 ? digits / POWERS[scale] : digits * POWERS[-scale];
        } else if (scale < 0) {
            return Double.NaN;
        }
        double power = POWERS[scale];
        double high = (double) digits;
        double low = (double) (digits - (long) high);
        double inverse = 1 / power;
        double guess = high * inverse;
        double value = guess - (Math.fma(guess, power, -high) - low) * inverse;
        // In units of the last digit: how far the double lies above the number, and how far around it numbers round to
        // it.
        double error = Math.fma(value, power, -high) - low;
        long bits = Double.doubleToRawLongBits(value);
        double reach = Double.longBitsToDouble(bits >>> 52 << 52) * 0x1p-53 * power;
        long last = digits % 10;
        boolean closest = Math.abs(error) < 0.5 - MARGIN && Math.abs(error) < reach - MARGIN;
        boolean shortest = last + error > reach + MARGIN && 10 - last - error > reach + MARGIN;
        // Below a power of two the reach is half as long.
        boolean even = bits << 12 != 0;
        return closest && shortest && even ? value : Double.NaN;
    }

    static boolean printsAs(double value, BigDecimal number) {
        if (Double.isInfinite(value)) {
            return false;
        }
        // Java prints two digits where one would do, as in 4.9E-324. Before Java 19 it may print more still, unlike
        // Jackson.
        BigDecimal printed = number.precision() == 1
                ? new BigDecimal(value).round(new MathContext(1))
                : new BigDecimal(NumberOutput.toString(value, true));
        return printed.compareTo(number) == 0;
    }
}
