package dev.inlay.vector;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.TimeUnit;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Stored times and timestamps as {@code java.time} values, in the proleptic Gregorian calendar. */
public final class Times {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long SECONDS_PER_DAY = 86_400;

    private Times() {}

    public static Instant instant(long timestamp, TimeUnit unit) {
        long nanos = (long) Math.floorMod(timestamp, unit.perSecond()) * unit.nanos();
        return Instant.ofEpochSecond(Math.floorDiv(timestamp, unit.perSecond()), nanos);
    }

    public static LocalDateTime localDateTime(long timestamp, TimeUnit unit) {
        int nanos = Math.floorMod(timestamp, unit.perSecond()) * unit.nanos();
        return LocalDateTime.ofEpochSecond(Math.floorDiv(timestamp, unit.perSecond()), nanos, ZoneOffset.UTC);
    }

    /**
     * The time of day.
     *
     * @throws InvalidValueException if {@code time} lies outside a day
     */
    public static LocalTime localTime(long time, TimeUnit unit) {
        if (time < 0 || time >= SECONDS_PER_DAY * unit.perSecond()) {
            throw new InvalidValueException(time + " " + unit + " after midnight is not a time of day");
        }
        return LocalTime.ofNanoOfDay(time * unit.nanos());
    }

    /** The instant of an INT96's two parts. */
    public static Instant fromInt96(long nanosOfDay, int julianDay) {
        // Spark computes in 64-bit microseconds, which wrap for far-future values; only wrapping again undoes that.
        long micros = (julianDay - JULIAN_DAY_OF_1970) * SECONDS_PER_DAY * 1_000_000 + Math.floorDiv(nanosOfDay, 1000);
        return instant(micros, TimeUnit.MICROS).plusNanos(Math.floorMod(nanosOfDay, 1000));
    }
}
