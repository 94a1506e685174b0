package dev.inlay.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.metadata.CalendarRebase;
import dev.inlay.metadata.HybridCalendar;
import dev.inlay.metadata.Statistics;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.GregorianCalendar;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

/** The corners of the calendar. The Spark module compares whole files with Spark itself. */
class CalendarRebaseTest {
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final long MILLIS_PER_HOUR = 3_600_000;
    private static final PrimitiveType MILLIS = Type.timestamp(TimeUnit.MILLIS);

    private static long hybridMillis(String zone, int year, int month, int day) {
        GregorianCalendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
        calendar.clear();
        calendar.set(year, month - 1, day);
        return calendar.getTimeInMillis();
    }

    private static String date(int year, int month, int day) {
        int stored = (int) (hybridMillis("UTC", year, month, day) / MILLIS_PER_DAY);
        return LocalDate.ofEpochDay(rebase(Type.date(), "UTC").date(stored)).toString();
    }

    @Test
    void aDateKeepsItsNameUnlessOnlyTheJulianCalendarHasIt() {
        assertThat(date(1, 1, 1)).isEqualTo("0001-01-01");
        assertThat(date(1200, 2, 29)).isEqualTo("1200-02-29");
        assertThat(date(1500, 2, 28)).isEqualTo("1500-02-28");
        assertThat(date(1500, 2, 29)).isEqualTo("1500-03-01");
        assertThat(date(1500, 3, 1)).isEqualTo("1500-03-01");
        assertThat(date(1582, 10, 4)).isEqualTo("1582-10-04");
        assertThat(date(1582, 10, 15)).isEqualTo("1582-10-15");
    }

    @Test
    void aTimestampKeepsItsLocalTime() {
        String zone = "America/Los_Angeles";
        long rebased = rebase(MILLIS, zone).timestamp(hybridMillis(zone, 1800, 1, 1));
        assertThat(Instant.ofEpochMilli(rebased)).isEqualTo("1800-01-01T07:52:58Z");
    }

    @Test
    void anImpossibleZoneFailsOnlyWhereItMatters() {
        CalendarRebase rebase = rebase(MILLIS, "GMT+23:00");
        assertThat(rebase.timestamp(5)).isEqualTo(5);
        assertThatThrownBy(() -> rebase.timestamp(Long.MIN_VALUE))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("GMT+23:00");
    }

    @Test
    void theEarliestValuesDoNotWrap() {
        assertThat(rebase(Type.date(), "UTC").date(Integer.MIN_VALUE)).isNegative();
        assertThat(rebase(MILLIS, "Asia/Tokyo").timestamp(Long.MIN_VALUE)).isNegative();
    }

    @Test
    void boundsEncloseTimestampsThatChangeTheirOrder() {
        for (String zone : new String[] {"UTC", "Europe/Paris", "Asia/Manila"}) {
            CalendarRebase rebase = rebase(MILLIS, zone);
            for (long jump : new long[] {hybridMillis(zone, 1500, 3, 1), hybridMillis("UTC", 1900, 1, 1)}) {
                for (long min = jump - 100 * MILLIS_PER_HOUR; min < jump; min += 7 * MILLIS_PER_HOUR + 1) {
                    for (long max = jump; max < jump + 100 * MILLIS_PER_HOUR; max += 7 * MILLIS_PER_HOUR) {
                        Statistics bounds = rebase.bounds(
                                Statistics.of(MILLIS, 0, 0, false).withBounds(plain(min), true, plain(max), true));
                        for (long value : new long[] {min, jump - 1, jump, max}) {
                            assertThat(Instant.ofEpochMilli(rebase.timestamp(value)))
                                    .isBetween((Instant) bounds.min(), (Instant) bounds.max());
                        }
                    }
                }
            }
        }
    }

    private static byte[] plain(long value) {
        return ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(value)
                .array();
    }

    @Test
    void entriesForProlepticValuesHaveNoMarkerAndNoOldVersion() {
        String version = "org.apache.spark.version";
        assertThat(HybridCalendar.unmarked(Map.of(
                        version,
                        "3.5.1",
                        "org.apache.spark.legacyINT96",
                        "",
                        "org.apache.spark.timeZone",
                        "UTC",
                        "owner",
                        "sales")))
                .isEqualTo(Map.of(version, "3.5.1", "owner", "sales"));
        assertThat(HybridCalendar.unmarked(Map.of(version, "2.4.8"))).isEqualTo(Map.of(version, "3.1.0"));
    }

    private static CalendarRebase rebase(PrimitiveType type, String zone) {
        return HybridCalendar.of(Map.of("org.apache.spark.legacyDateTime", "", "org.apache.spark.timeZone", zone))
                .rebase(type);
    }
}
