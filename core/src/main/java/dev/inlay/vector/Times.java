package dev.inlay.vector;

import static dev.inlay.schema.TimeUnit.SECONDS_PER_DAY;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.TimeUnit;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Stored times and timestamps as {@code java.time} values, in the proleptic Gregorian calendar. */
public final class Times {
    static final long JULIAN_DAY_OF_1970 = 2_440_588;

    private Times() {}

    public static Instant instant(long timestamp, TimeUnit unit) {
        long seconds = seconds(timestamp, unit);
        return Instant.ofEpochSecond(seconds, (timestamp - seconds * unit.perSecond()) * unit.nanos());
    }

    /** A constant divisor for each unit, which the JIT turns into a multiplication. */
    private static long seconds(long timestamp, TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> Math.floorDiv(timestamp, 1_000L);
            case MICROS -> Math.floorDiv(timestamp, 1_000_000L);
            case NANOS -> Math.floorDiv(timestamp, 1_000_000_000L);
        };
    }

    public static LocalDateTime localDateTime(long timestamp, TimeUnit unit) {
        long seconds = seconds(timestamp, unit);
        int nanos = (int) (timestamp - seconds * unit.perSecond()) * unit.nanos();
        return LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC);
    }

    /**
     * The time of day.
     *
     * @throws InvalidValueException if {@code time} lies outside a day
     */
    public static LocalTime localTime(long time, TimeUnit unit) {
        if (time < 0 || time >= unit.perDay()) {
            throw new InvalidValueException(
                    time + " " + unit
                            + " after midnight is not a time of day, so no LocalTime holds it; read the stored number from a batch");
        }
        return LocalTime.ofNanoOfDay(time * unit.nanos());
    }

    /**
     * The stored form of an instant.
     *
     * @throws InvalidValueException if it is finer than {@code unit}, or too far from 1970
     */
    public static long timestamp(Instant instant, TimeUnit unit) {
        if (instant.getNano() % unit.nanos() != 0) {
            throw new InvalidValueException(instant + " is finer than " + unit);
        }
        return count(instant.getEpochSecond(), instant.getNano() / unit.nanos(), unit);
    }

    /** Whole seconds and a fraction in {@code unit}s as one number of them. */
    static long count(long seconds, int fraction, TimeUnit unit) {
        // Borrowing a second keeps the product in range for the very earliest values.
        int borrowed = seconds < 0 ? 1 : 0;
        try {
            return Math.addExact(
                    Math.multiplyExact(seconds + borrowed, unit.perSecond()),
                    fraction - (long) borrowed * unit.perSecond());
        } catch (ArithmeticException e) {
            throw new InvalidValueException(
                    seconds + " seconds from 1970 overflow a timestamp in " + unit + "; use a coarser unit", e);
        }
    }

    /** The instant of an INT96's two parts. */
    public static Instant fromInt96(long nanosOfDay, int julianDay) {
        // Spark computes in 64-bit microseconds, which wrap for far-future values; only wrapping again undoes that.
        long micros = (julianDay - JULIAN_DAY_OF_1970) * SECONDS_PER_DAY * 1_000_000 + Math.floorDiv(nanosOfDay, 1000);
        return instant(micros, TimeUnit.MICROS).plusNanos(Math.floorMod(nanosOfDay, 1000));
    }
}
