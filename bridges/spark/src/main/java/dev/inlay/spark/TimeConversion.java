package dev.inlay.spark;

import dev.inlay.metadata.FileMetadata;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Turns one file's dates and timestamps into Spark's: INT96 values and dates into microseconds, and the Julian calendar
 * of older writers into the Gregorian. Spark's own rules say which calendar a file uses.
 */
record TimeConversion(RebaseSpec datetimes, RebaseSpec int96) {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    /** The modes apply to files that do not say which Spark wrote them. */
    static TimeConversion of(FileMetadata file, String datetimeMode, String int96Mode) {
        return new TimeConversion(
                DataSourceUtils.datetimeRebaseSpec(file.keyValues()::get, datetimeMode),
                DataSourceUtils.int96RebaseSpec(file.keyValues()::get, int96Mode));
    }

    /** The vector in the form in which Spark holds {@code wanted}; the same one unless it holds times. */
    ColumnVector apply(ColumnVector vector, PrimitiveType scanned, DataType wanted) {
        if (wanted instanceof DateType) {
            return days((IntVector) vector);
        } else if (wanted instanceof TimestampType) {
            return scanned.kind() == Kind.INT96
                    ? micros(fromInt96((BinaryVector) vector), int96, "Parquet INT96")
                    : micros((LongVector) vector, datetimes, "Parquet");
        } else if (wanted instanceof TimestampNTZType && scanned.kind() != Kind.TIMESTAMP) {
            return scanned.kind() == Kind.INT96 ? fromInt96((BinaryVector) vector) : fromDays(days((IntVector) vector));
        }
        return vector;
    }

    private IntVector days(IntVector stored) {
        if (datetimes.mode().equals(LegacyBehaviorPolicy.CORRECTED())) {
            return stored;
        }
        int[] days = stored.toArray();
        int firstGregorian = RebaseDateTime.lastSwitchJulianDay();
        for (int i = 0; i < days.length; i++) {
            if (days[i] < firstGregorian) {
                requireKnownCalendar(datetimes, "Parquet");
                days[i] = RebaseDateTime.rebaseJulianToGregorianDays(days[i]);
            }
        }
        return IntVector.of(days, days.length, stored.validity());
    }

    private static LongVector micros(LongVector stored, RebaseSpec rebase, String format) {
        if (rebase.mode().equals(LegacyBehaviorPolicy.CORRECTED())) {
            return stored;
        }
        long[] micros = stored.toArray();
        long firstUnchanged = RebaseDateTime.lastSwitchJulianTs();
        for (int i = 0; i < micros.length; i++) {
            if (micros[i] < firstUnchanged) {
                requireKnownCalendar(rebase, format);
                micros[i] = RebaseDateTime.rebaseJulianToGregorianMicros(rebase.timeZone(), micros[i]);
            }
        }
        return LongVector.of(micros, micros.length, stored.validity());
    }

    private static void requireKnownCalendar(RebaseSpec rebase, String format) {
        if (rebase.mode().equals(LegacyBehaviorPolicy.EXCEPTION())) {
            throw DataSourceUtils.newRebaseExceptionInRead(format);
        }
    }

    /** As in Spark, this drops what is finer than a microsecond, and wraps as its writer did. */
    private static LongVector fromInt96(BinaryVector stored) {
        long[] micros = new long[stored.size()];
        byte[] bytes = stored.array();
        for (int i = 0; i < micros.length; i++) {
            if (!stored.isNull(i)) {
                int at = stored.start(i);
                micros[i] = ((int) INT.get(bytes, at + 8) - JULIAN_DAY_OF_1970) * MICROS_PER_DAY
                        + (long) LONG.get(bytes, at) / 1000;
            }
        }
        return LongVector.of(micros, micros.length, stored.validity());
    }

    private static LongVector fromDays(IntVector days) {
        long[] micros = new long[days.size()];
        Arrays.setAll(micros, i -> Math.multiplyExact(days.get(i), MICROS_PER_DAY));
        return LongVector.of(micros, micros.length, days.validity());
    }
}
