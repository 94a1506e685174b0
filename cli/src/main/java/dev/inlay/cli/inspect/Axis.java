package dev.inlay.cli.inspect;

import dev.inlay.metadata.Statistics;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Places a column's bounds between 0 and 1: numbers and times in proportion, bytes by where they first differ. */
final class Axis {
    private final int sharedBytes;
    private final double low;
    private final double high;

    /** An axis from the lower to the upper bound of {@code whole}. */
    Axis(Statistics whole) {
        sharedBytes = Math.max(0, Arrays.mismatch(whole.minBytes(), whole.maxBytes()));
        low = measure(whole.min(), whole.minBytes());
        high = measure(whole.max(), whole.maxBytes());
    }

    double start(Statistics range) {
        return high > low ? place(measure(range.min(), range.minBytes())) : 0;
    }

    double end(Statistics range) {
        return high > low ? place(measure(range.max(), range.maxBytes())) : 1;
    }

    private double place(double measure) {
        return Math.max(0, Math.min(1, (measure - low) / (high - low)));
    }

    private double measure(@Nullable Object value, byte @Nullable [] plain) {
        if (value instanceof Number number) {
            // Infinities, and the distance between the extremes, must stay finite.
            return Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, number.doubleValue())) / 2;
        } else if (value instanceof LocalDate date) {
            return (double) date.toEpochDay();
        } else if (value instanceof LocalTime time) {
            return (double) time.toNanoOfDay();
        } else if (value instanceof LocalDateTime local) {
            return measure(local.toInstant(ZoneOffset.UTC), plain);
        } else if (value instanceof Instant instant) {
            return instant.getEpochSecond() + instant.getNano() / 1e9;
        }
        byte[] padded = Arrays.copyOf(Objects.requireNonNull(plain), sharedBytes + Long.BYTES);
        return (double) (ByteBuffer.wrap(padded).getLong(sharedBytes) >>> 1);
    }
}
