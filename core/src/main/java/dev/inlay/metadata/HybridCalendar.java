package dev.inlay.metadata;

import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.TimeUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a footer says about Spark's hybrid calendar, which is Julian before 15 October 1582. Spark used it for dates and
 * INT64 timestamps before version 3.0, for INT96 before 3.1, and since then wherever it leaves a marker.
 *
 * @param zone the time zone of the program that wrote the file
 */
public record HybridCalendar(boolean datesAndInt64, boolean int96, String zone) {
    /** The footer's key for the version of Spark that wrote the file. */
    public static final String VERSION = "org.apache.spark.version";

    private static final String DATES_MARKER = "org.apache.spark.legacyDateTime";
    private static final String INT96_MARKER = "org.apache.spark.legacyINT96";
    private static final String ZONE = "org.apache.spark.timeZone";
    private static final String FIRST_PROLEPTIC_VERSION = "3.1.0";

    /** Null for a file that is proleptic Gregorian throughout. */
    public static @Nullable HybridCalendar of(Map<String, @Nullable String> keyValues) {
        String version = keyValues.get(VERSION);
        boolean datesAndInt64 = keyValues.containsKey(DATES_MARKER) || isBefore(version, "3.0");
        boolean int96 = keyValues.containsKey(INT96_MARKER) || isBefore(version, "3.1");
        String zone = keyValues.get(ZONE);
        return datesAndInt64 || int96 ? new HybridCalendar(datesAndInt64, int96, zone == null ? "UTC" : zone) : null;
    }

    /** Versions are compared as text, as Spark compares them, so that both read a file alike. */
    private static boolean isBefore(@Nullable String version, String release) {
        return version != null && version.compareTo(release) < 0;
    }

    /**
     * The entries as they must stand beside proleptic values: without Spark's markers and their time zone, and with no
     * version of Spark that implies the hybrid calendar. Such a version is raised and not left out, because Spark 3
     * refuses early dates in a file that names none.
     */
    public static Map<String, @Nullable String> unmarked(Map<String, @Nullable String> keyValues) {
        Map<String, @Nullable String> kept = new LinkedHashMap<>(keyValues);
        if (of(keyValues) != null) {
            kept.remove(DATES_MARKER);
            kept.remove(INT96_MARKER);
            kept.remove(ZONE);
            if (isBefore(kept.get(VERSION), "3.1")) {
                kept.put(VERSION, FIRST_PROLEPTIC_VERSION);
            }
        }
        return kept;
    }

    /** Null for a type that Spark stores alike in both modes, as it does local timestamps and those in nanoseconds. */
    public @Nullable CalendarRebase rebase(PrimitiveType type) {
        boolean hybrid = switch (type.kind()) {
            case DATE -> datesAndInt64;
            case TIMESTAMP -> datesAndInt64 && type.isInstant() && type.unit() != TimeUnit.NANOS;
            case INT96 -> int96;
            default -> false;
        };
        return hybrid ? new CalendarRebase(type, zone) : null;
    }
}
