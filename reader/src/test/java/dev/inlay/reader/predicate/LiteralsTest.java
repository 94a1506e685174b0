package dev.inlay.reader.predicate;

import static dev.inlay.filter.Filter.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class LiteralsTest {
    @Test
    void fractionsCompareExactlyWithIntegers() {
        OneColumn ints = OneColumn.of(Type.int32(), -3, -2, 2, 3, null);
        assertThat(ints.where("x < 2.5")).containsExactly(-3, -2, 2);
        assertThat(ints.where("x >= -2.5")).containsExactly(-2, 2, 3);
        assertThat(ints.where("x = 2.5")).isEmpty();
        assertThat(ints.where("x != 2.5")).containsExactly(-3, -2, 2, 3);
    }

    @Test
    void literalsOutOfRangeNeitherWrapNorMatchNulls() {
        OneColumn bytes = OneColumn.of(Type.integer(8, true), 44, -24, null);
        assertThat(bytes.where("x < 1000")).containsExactly(44, -24);
        assertThat(bytes.where("x IN (300, 1000, 4294967340)")).isEmpty();
        assertThat(bytes.where(col("x").lt(Double.NaN))).containsExactly(44, -24);
        assertThat(bytes.where(col("x").le(Float.NEGATIVE_INFINITY))).isEmpty();
    }

    @Test
    void integersNeverPassThroughDouble() {
        OneColumn longs = OneColumn.of(Type.int64(), 9007199254740992L, 9007199254740993L, 1L << 60, Long.MAX_VALUE);
        assertThat(longs.where("x = 9007199254740993")).containsExactly(9007199254740993L);
        assertThat(longs.where("x < 9223372036854775808")).hasSize(4);
        assertThat(longs.where(col("x").eq(0x1p60))).containsExactly(1L << 60);
    }

    @Test
    void unsignedIntegersCompareUnsigned() {
        BigInteger max = new BigInteger("18446744073709551615");
        OneColumn longs = OneColumn.of(Type.integer(64, false), BigInteger.ONE, max);
        assertThat(longs.where("x >= 9223372036854775808")).containsExactly(max);
        assertThat(longs.where("x = -1")).isEmpty();
        assertThat(OneColumn.of(Type.integer(32, false), 7L, 4_000_000_000L).where("x > 7"))
                .containsExactly(4_000_000_000L);
    }

    @Test
    void absurdExponentsAreNeverWrittenOut() {
        BigDecimal cent = new BigDecimal("0.01");
        for (Type type : List.of(Type.decimal(9, 2), Type.decimal(38, 2))) {
            OneColumn decimals = OneColumn.of(type, cent.negate(), BigDecimal.ZERO, cent);
            assertThat(decimals.where("x BETWEEN -1e999999999 AND 1e2147483647"))
                    .hasSize(3);
            assertThat(decimals.where("x > 1e-2147483647")).containsExactly(cent);
            assertThat(decimals.where("x <= -1e-999999999")).containsExactly(cent.negate());
            assertThat(decimals.where("x IN (0e999999999, 1e-999999999, 1e999999999)"))
                    .containsExactly(BigDecimal.ZERO);
        }
        assertThat(OneColumn.of(Type.float64(), 1.0, 0.0).where("x < 1e999999999 AND x > 1e-999999999"))
                .containsExactly(1.0);
    }

    @Test
    void aDoubleMeansItsShortestTextAgainstADecimal() {
        OneColumn decimals = OneColumn.of(Type.decimal(30, 2), new BigDecimal("0.10"), new BigDecimal("2e23"));
        assertThat(decimals.where(col("x").in(0.1, Double.valueOf("2e23")))).hasSize(2);
        assertThat(decimals.where(col("x").eq(0.1f))).hasSize(1);
        assertThat(decimals.where("x <= 0.0999")).isEmpty();
    }

    @Test
    void everyNanIsOneValueAboveAllAndZerosAreEqual() {
        double negativeNan = Double.longBitsToDouble(-1);
        OneColumn doubles =
                OneColumn.of(Type.float64(), -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NaN, negativeNan, null);
        assertThat(doubles.where("x = 0")).containsExactly(-0.0, 0.0);
        assertThat(doubles.where("x < 0")).isEmpty();
        assertThat(doubles.where("x = 'NaN'")).hasSize(2);
        assertThat(doubles.where("x > 'Infinity'")).hasSize(2);
        assertThat(doubles.where("NOT (x < 1)")).hasSize(3);
        assertThat(doubles.where("x <= 'NaN'")).hasSize(5);
    }

    @Test
    void floatLiteralsRoundToTheScansTypeNotTheFiles() {
        OneColumn floats = OneColumn.of(Type.float32(), 0.1f, 16777216f);
        assertThat(floats.where("x IN (0.1, 16777217)")).hasSize(2);
        assertThat(floats.readAs(Type.float64()).where("x IN (0.1, 16777217)")).isEmpty();
        assertThat(floats.readAs(Type.float64()).where("x > 0.1")).hasSize(2);
        assertThat(floats.readAs(Type.float64()).where(col("x").eq(0.1f))).containsExactly(0.1f);
        assertThat(OneColumn.of(Type.float16(), 2048f).where("x = 2049")).hasSize(1);
    }

    @Test
    void literalsAreConvertedForEachFile() {
        OneColumn ints = OneColumn.of(Type.int32(), 1, 2);
        assertThat(ints.readAs(Type.int64()).where("x = 4294967297")).isEmpty();
        assertThat(ints.readAs(Type.decimal(20, 5)).where("x > 1.00001")).containsExactly(2);
        assertThat(ints.readAs(Type.float64()).where("x > 1.5 AND x < 'NaN'")).containsExactly(2);
        OneColumn millis =
                OneColumn.of(Type.timestamp(TimeUnit.MILLIS), Instant.ofEpochMilli(-2), Instant.ofEpochMilli(-1));
        assertThat(millis.readAs(Type.timestamp(TimeUnit.NANOS)).where("x <= '1969-12-31 23:59:59.9985'"))
                .containsExactly(Instant.ofEpochMilli(-2));
    }

    @Test
    void timestampsBeyondTheUnitsRangeStillCompare() {
        OneColumn nanos = OneColumn.of(Type.timestamp(TimeUnit.NANOS), Instant.EPOCH);
        assertThat(nanos.where("x BETWEEN '0001-01-01' AND '9999-12-31T00:00:00'"))
                .hasSize(1);
        assertThat(nanos.where("x = '1969-12-31T20:00:00-04:00'")).hasSize(1);
        Instant last = Instant.parse("9999-12-31T23:59:59.999999999Z");
        OneColumn int96 =
                OneColumn.of(PrimitiveType.of(PhysicalType.INT96, LogicalType.Simple.NONE), Instant.EPOCH, last, null);
        assertThat(int96.where(col("x").between(last, Instant.MAX))).containsExactly(last);
        assertThat(int96.where(col("x").ne(last))).containsExactly(Instant.EPOCH);
    }

    @Test
    void aDateIsItsMidnight() {
        LocalDate eve = LocalDate.of(1969, 12, 31);
        OneColumn dates = OneColumn.of(Type.date(), eve, LocalDate.EPOCH);
        assertThat(dates.where("x < '1969-12-31 00:00:01'")).containsExactly(eve);
        assertThat(dates.where(col("x").gt(eve))).containsExactly(LocalDate.EPOCH);
        assertThat(OneColumn.of(Type.time(TimeUnit.MILLIS), LocalTime.NOON).where("x < '12:00:00.0001'"))
                .hasSize(1);
    }

    @Test
    void textAndUuidsCompareAsUnsignedBytes() {
        assertThat(OneColumn.of(Type.string(), "z", "～", "😀").where("x > '～'")).containsExactly("😀");
        assertThat(OneColumn.of(Type.string(), "MONDAY", "").where(col("x").eq(DayOfWeek.MONDAY)))
                .containsExactly("MONDAY");
        UUID high = new UUID(-1, 0);
        assertThat(OneColumn.of(Type.uuid(), new UUID(1, 0), high).where("x > '7f000000-0000-4000-8000-000000000002'"))
                .containsExactly(high);
    }

    @Test
    void aPrefixEndsAtItsByteSuccessor() {
        OneColumn bytes = OneColumn.of(
                Type.binary(), new byte[0], new byte[] {1, -1, -1}, new byte[] {2}, new byte[] {-1, -1, 5}, null);
        assertThat(bytes.where(col("x").startsWith(new byte[] {1, -1})))
                .containsExactly(bytes.values().get(1));
        assertThat(bytes.where(col("x").startsWith(new byte[] {-1, -1})))
                .containsExactly(bytes.values().get(3));
        assertThat(bytes.where("x LIKE '%'")).hasSize(4);
        assertThat(bytes.where("x NOT LIKE '%'")).isEmpty();
    }

    @Test
    void anUnfitLiteralIsAnErrorThatNamesTheColumn() {
        Map<String, Type> unfit = Map.of(
                "x = '5'", Type.int32(),
                "x = 5", Type.string(),
                "x = 1", Type.bool(),
                "x = '2023-02-29'", Type.date(),
                "x = '2024-01-01 00:00:00Z'", Type.localTimestamp(TimeUnit.MICROS),
                "x = 'abc'", Type.uuid(),
                "x LIKE '1%'", Type.int64(),
                "x = X'00'", Type.interval(),
                "x > 1", Type.list(Type.int32()));
        unfit.forEach(
                (filter, type) -> assertThatThrownBy(() -> OneColumn.of(type).where(filter))
                        .isInstanceOf(SchemaException.class)
                        .hasMessageStartingWith("Column x is " + type));
    }
}
