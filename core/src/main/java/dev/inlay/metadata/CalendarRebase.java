package dev.inlay.metadata;

import static dev.inlay.schema.TimeUnit.SECONDS_PER_DAY;

import dev.inlay.CorruptFileException;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.Times;
import dev.inlay.vector.ValueOrder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Moves one column's values from Spark's {@link HybridCalendar} to the proleptic Gregorian one, so that each keeps the
 * date and the local time that its writer saw. Thread-safe.
 *
 * <p>Timestamps move until 1900 and not only until 1582, because the writer took its offsets from {@link TimeZone}, which
 * knows none from before that year, while {@code java.time} does.
 */
public final class CalendarRebase {
    private static final int FIRST_GREGORIAN_DAY = -141_427;
    private static final long FIRST_SECOND_OF_JULIAN_YEAR_1 = -62_135_769_600L;
    private static final long FIRST_SECOND_OF_1900 = -2_208_988_800L;

    /** The first of March of the Julian year 0, as a day from 1970. */
    private static final long JULIAN_MARCH_OF_YEAR_0 = -719_470;

    private static final int DAYS_IN_FOUR_JULIAN_YEARS = 1461;

    /** More than a timestamp can jump at a Julian leap day or at a change of its zone's offset. */
    private static final long LONGEST_JUMP_SECONDS = 3 * SECONDS_PER_DAY;

    /**
     * Before 1900 {@link TimeZone} gives a zone's latest standard offset, which changes with the JDK's zone data. Spark
     * froze its answers in tables, and those hold the offsets of 1 September 2022. They begin with the year 1.
     */
    private static final long SECOND_OF_SPARKS_TABLES = 1_661_990_400;

    /** The offsets in seconds by which early timestamps were stored, and the rules by which they are read. */
    private record Offsets(int inTables, int beforeTables, ZoneRules meant) {}

    private final PrimitiveType type;
    private final String zone;

    /** Loaded for the first early timestamp, which most files never have. */
    private volatile @Nullable Offsets offsets;

    CalendarRebase(PrimitiveType type, String zone) {
        this.type = type;
        this.zone = zone;
    }

    /** A Julian leap day that the Gregorian calendar lacks becomes the first of March. */
    public int date(int storedDay) {
        return storedDay >= FIRST_GREGORIAN_DAY ? storedDay : (int) prolepticDay(storedDay);
    }

    /** An INT64 timestamp, in the column's unit. */
    public long timestamp(long stored) {
        long perSecond = type.unit().perSecond();
        return stored >= FIRST_SECOND_OF_1900 * perSecond
                ? stored
                : stored + shift(Math.floorDiv(stored, perSecond)) * perSecond;
    }

    /** Rebases the INT96 at {@code at} of a little-endian buffer, in place. */
    public void int96(ByteBuffer values, int at) {
        moveInt96(values, at, shift(int96Second(values, at)));
    }

    /** Whether a value within these stored bounds may change. */
    public boolean mayChange(Statistics stored) {
        byte[] min = stored.minBytes();
        long firstUnchanged = type.kind() == Kind.DATE ? FIRST_GREGORIAN_DAY * SECONDS_PER_DAY : FIRST_SECOND_OF_1900;
        return min == null ? !stored.isAllNull() : second(min) < firstUnchanged;
    }

    /** Bounds for the rebased values. Timestamps can change their order at a jump, so a bound near one is widened. */
    public Statistics bounds(Statistics stored) {
        byte[] min = stored.minBytes();
        byte[] max = stored.maxBytes();
        if (min == null || max == null || !mayChange(stored)) {
            return stored;
        } else if (type.kind() == Kind.DATE) {
            wrap(min).putInt(date(ValueOrder.int32(min, 0)));
            wrap(max).putInt(date(ValueOrder.int32(max, 0)));
            return stored.withBounds(min, stored.isMinExact(), max, stored.isMaxExact());
        }
        boolean minExact = moveBound(min, -LONGEST_JUMP_SECONDS) && stored.isMinExact();
        boolean maxExact = moveBound(max, LONGEST_JUMP_SECONDS) && stored.isMaxExact();
        return stored.withBounds(min, minExact, max, maxExact);
    }

    /** Returns false if the bound had to be moved {@code outwards} by that many seconds as well. */
    private boolean moveBound(byte[] bound, long outwards) {
        long second = second(bound);
        long shift = shift(second);
        boolean steady = shift == shift(second - outwards);
        long seconds = steady ? shift : shift + outwards;
        if (type.kind() == Kind.INT96) {
            moveInt96(wrap(bound), 0, seconds);
        } else {
            wrap(bound)
                    .putLong(ValueOrder.int64(bound, 0) + seconds * type.unit().perSecond());
        }
        return steady;
    }

    private long second(byte[] bound) {
        return switch (type.kind()) {
            case DATE -> ValueOrder.int32(bound, 0) * SECONDS_PER_DAY;
            case INT96 -> int96Second(wrap(bound), 0);
            default -> Math.floorDiv(ValueOrder.int64(bound, 0), type.unit().perSecond());
        };
    }

    private static ByteBuffer wrap(byte[] bound) {
        return ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static long int96Second(ByteBuffer values, int at) {
        return Times.fromInt96(values.getLong(at), values.getInt(at + Long.BYTES))
                .getEpochSecond();
    }

    private static void moveInt96(ByteBuffer values, int at, long seconds) {
        if (seconds != 0) {
            long nanosPerDay = SECONDS_PER_DAY * 1_000_000_000;
            long nanos = values.getLong(at) + Math.floorMod(seconds, SECONDS_PER_DAY) * 1_000_000_000;
            long days = Math.floorDiv(seconds, SECONDS_PER_DAY) + Math.floorDiv(nanos, nanosPerDay);
            values.putLong(at, Math.floorMod(nanos, nanosPerDay));
            values.putInt(at + Long.BYTES, values.getInt(at + Long.BYTES) + (int) days);
        }
    }

    /** By how many seconds the timestamps within a stored second move. */
    private long shift(long second) {
        if (second >= FIRST_SECOND_OF_1900) {
            return 0;
        }
        Offsets known = offsets();
        boolean inTables = second + known.inTables >= FIRST_SECOND_OF_JULIAN_YEAR_1;
        long local = second + (inTables ? known.inTables : known.beforeTables);
        long day = Math.floorDiv(local, SECONDS_PER_DAY);
        if (day < FIRST_GREGORIAN_DAY) {
            local += (prolepticDay(day) - day) * SECONDS_PER_DAY;
        }
        LocalDateTime time = LocalDateTime.ofEpochSecond(local, 0, ZoneOffset.UTC);
        // Spark takes a local time that occurred twice for the later one, and one that was skipped at the old offset.
        ZoneOffsetTransition transition = known.meant.getTransition(time);
        ZoneOffset offset = transition != null && transition.isOverlap()
                ? transition.getOffsetAfter()
                : known.meant.getOffset(time);
        return local - offset.getTotalSeconds() - second;
    }

    /** Years are counted from March, which puts the leap day last and makes the months the same in both calendars. */
    private static long prolepticDay(long julianDay) {
        long days = julianDay - JULIAN_MARCH_OF_YEAR_0;
        long year = Math.floorDiv(4 * days + 3, DAYS_IN_FOUR_JULIAN_YEARS);
        long dayOfYear = days - Math.floorDiv(year * DAYS_IN_FOUR_JULIAN_YEARS, 4);
        return LocalDate.of((int) year, 3, 1).toEpochDay() + dayOfYear;
    }

    private Offsets offsets() {
        Offsets known = offsets;
        if (known == null) {
            // Like Spark, this takes a name that TimeZone does not know, such as +01:00, for UTC.
            TimeZone written = TimeZone.getTimeZone(zone);
            ZoneRules rules;
            try {
                rules = written.toZoneId().getRules();
            } catch (DateTimeException e) {
                throw new CorruptFileException("The footer's time zone '" + zone + "' is no real one", e);
            }
            ZoneOffset standard = rules.getStandardOffset(Instant.ofEpochSecond(SECOND_OF_SPARKS_TABLES));
            known = new Offsets(standard.getTotalSeconds(), written.getRawOffset() / 1000, rules);
            offsets = known;
        }
        return known;
    }
}
