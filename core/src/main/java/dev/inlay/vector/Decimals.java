package dev.inlay.vector;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Exact changes of a decimal's scale. */
public final class Decimals {
    private Decimals() {}

    /** The same number with this scale, or null if it has too many digits before or after the point. */
    public static @Nullable BigDecimal fit(BigDecimal value, int precision, int scale) {
        // Counting digits first keeps an exponent such as 1E+999999999 from being expanded.
        long wholeDigits = (long) value.precision() - value.scale();
        if (value.signum() != 0 && (wholeDigits > precision - scale || wholeDigits <= -scale)) {
            return null;
        }
        BigDecimal scaled = value.setScale(scale, RoundingMode.DOWN);
        return scaled.compareTo(value) == 0 ? scaled : null;
    }
}
