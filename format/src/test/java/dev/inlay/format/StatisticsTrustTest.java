package dev.inlay.format;

import static dev.inlay.format.OddFile.float64;
import static dev.inlay.format.OddFile.hex;
import static dev.inlay.format.OddFile.int32;
import static dev.inlay.format.OddFile.int64;
import static dev.inlay.format.OddFile.int96;
import static dev.inlay.metadata.Statistics.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.format.thrift.CompactWriter;
import dev.inlay.format.thrift.WireType;
import dev.inlay.metadata.Statistics;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatisticsTrustTest {
    private static final PrimitiveType BYTE_DECIMAL =
            PrimitiveType.of(PhysicalType.BYTE_ARRAY, new LogicalType.Decimal(9, 2));
    private static final PrimitiveType INT96 = PrimitiveType.of(PhysicalType.INT96, LogicalType.Simple.NONE);

    @Test
    void boundsAreTypedLikeValues() throws IOException {
        assertBounds(Type.bool(), hex("00"), hex("01"), false, true);
        assertBounds(Type.date(), int32(-1), int32(0), LocalDate.of(1969, 12, 31), LocalDate.EPOCH);
        assertBounds(Type.integer(32, false), int32(1), int32(-1), 1L, 4294967295L);
        assertBounds(
                Type.integer(64, false), int64(1), int64(-1), BigInteger.ONE, new BigInteger("18446744073709551615"));
        assertBounds(Type.float16(), hex("00bc"), hex("0040"), -1f, 2f);
        assertBounds(Type.decimal(4, 1), int32(-5), int32(5), new BigDecimal("-0.5"), new BigDecimal("0.5"));
        assertBounds(BYTE_DECIMAL, hex("ff00"), hex(""), new BigDecimal("-2.56"), new BigDecimal("0.00"));
        assertBounds(Type.string(), hex("7a"), hex("c3a9"), "z", "é");
    }

    @Test
    void aMissingNegativeOrImpossibleNullCountIsUnknown() throws IOException {
        assertThat(new OddFile().readChunk().statistics().nullCount()).isEqualTo(UNKNOWN);
        for (long stored : new long[] {-1, -7, OddFile.ROWS + 1}) {
            assertThat(read(new OddFile(), out -> out.i64(3, stored)).nullCount())
                    .isEqualTo(UNKNOWN);
        }
        assertThat(new OddFile().required().readChunk().statistics().mayHaveNulls())
                .isFalse();
    }

    @Test
    void onlyTheNullCountSaysThatAllIsNull() throws IOException {
        assertThat(read(new OddFile(), out -> out.i64(3, 3)).isAllNull()).isFalse();
        assertThat(read(new OddFile(), out -> out.i64(3, OddFile.ROWS)).isAllNull())
                .isTrue();
        assertThat(read(new OddFile().required(), out -> out.i64(3, OddFile.ROWS))
                        .isAllNull())
                .isFalse();

        Statistics contradictory = read(
                new OddFile(),
                out -> out.i64(3, OddFile.ROWS).binary(5, int32(2)).binary(6, int32(1)));
        assertThat(contradictory).isEqualTo(Statistics.of(Type.int32(), UNKNOWN, 0, false));
    }

    @ParameterizedTest
    @CsvSource({"0, false", "1, true", "2, false", "3, false", "9, false"})
    void boundsNeedAColumnOrderThatIsKnownAndFits(int order, boolean trusted) throws IOException {
        assertThat(bounds(new OddFile().columnOrder(order), int32(1), int32(2)).hasBounds())
                .isEqualTo(trusted);
    }

    @Test
    void deprecatedBoundsCountOnlyWhereTheOrderIsSigned() throws IOException {
        assertThat(deprecated(Type.int32(), int32(-1), int32(2)).min()).isEqualTo(-1);
        assertThat(deprecated(Type.int64(), int64(-1), int64(2)).min()).isEqualTo(-1L);
        assertThat(deprecated(Type.bool(), hex("00"), hex("01")).max()).isEqualTo(true);
        assertThat(deprecated(Type.integer(64, false), int64(1), int64(2)).hasBounds())
                .isFalse();
        assertThat(deprecated(Type.float64(), float64(1), float64(2)).max()).isEqualTo(2.0);
        assertThat(deprecated(Type.integer(32, false), int32(1), int32(2)).hasBounds())
                .isFalse();
        assertThat(deprecated(Type.string(), hex("61"), hex("62")).hasBounds()).isFalse();
        assertThat(deprecated(BYTE_DECIMAL, hex("01"), hex("02")).hasBounds()).isFalse();
    }

    @Test
    void typesWithoutAKnownOrderHaveNoBounds() throws IOException {
        PrimitiveType geometry = PrimitiveType.of(PhysicalType.BYTE_ARRAY, new LogicalType.Geometry(null));
        for (OddFile file : new OddFile[] {
            new OddFile(geometry),
            new OddFile(Type.fixed(12)).leaf(out -> out.i32(6, 21)),
            new OddFile(Type.binary()).leaf(out -> out.choice(10, 2555)),
            new OddFile(Type.binary()).leaf(out -> out.choice(10, 15)),
            new OddFile(INT96)
        }) {
            assertThat(bounds(file, int96(1, 1), int96(2, 2)).hasBounds()).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void aLeafHasNoBoundsInsideAVariant(boolean variant) throws IOException {
        OddFile file = new OddFile(Type.binary()).footer(out -> {
            out.list(2, WireType.STRUCT, 3).begin().string(4, "root").i32(5, 1).end();
            out.begin().i32(3, 0).string(4, "group").i32(5, 1);
            (variant ? out.choice(10, 16) : out).end();
            out.begin().i32(1, 6).i32(3, 1).string(4, "value").end();
        });
        assertThat(bounds(file, hex("01"), hex("02")).hasBounds()).isEqualTo(!variant);
    }

    @Test
    void boundsOfABareTimestampAnnotationAreInstants() throws IOException {
        assertThat(bounds(new OddFile(Type.int64()).leaf(out -> out.i32(6, 10)), int64(-1), int64(1))
                        .min())
                .isEqualTo(Instant.parse("1969-12-31T23:59:59.999999Z"));
    }

    @Test
    void int96BoundsCountUnderTheirOwnOrder() throws IOException {
        assertThat(bounds(new OddFile(INT96).columnOrder(3), int96(2_440_588, 9), int96(2_440_589, 1))
                        .max())
                .isEqualTo(Instant.parse("1970-01-02T00:00:00.000000001Z"));
        assertThat(bounds(new OddFile(INT96).columnOrder(3), int96(1, 1), int96(Integer.MAX_VALUE, 1))
                        .hasBounds())
                .isFalse();
    }

    @Test
    void boundsThatAreReversedLoneOrNoValueOfTheTypeAreIgnored() throws IOException {
        assertThat(bounds(new OddFile(), int32(2), int32(1)).hasBounds()).isFalse();
        assertThat(bounds(new OddFile(), int32(2), null).min()).isNull();
        assertThat(bounds(new OddFile(), int32(1), int64(2)).hasBounds()).isFalse();
        assertThat(bounds(new OddFile(Type.fixed(2)), hex("01"), hex("02")).hasBounds())
                .isFalse();
        assertThat(bounds(new OddFile(Type.integer(8, false)), int32(1), int32(-1))
                        .hasBounds())
                .isFalse();
        assertThat(bounds(new OddFile(Type.integer(8, true)), int32(-128), int32(127))
                        .hasBounds())
                .isTrue();
        assertThat(bounds(new OddFile(Type.time(TimeUnit.MILLIS)), int32(-1), int32(1))
                        .hasBounds())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "parquet-mr, false, false, true",
        "parquet-mr version 1.5.0-cdh5.7.0 (build x), false, false, true",
        "parquet-mr version 1.8.0-SNAPSHOT, false, false, true",
        "parquet-mr version 1.8.0 (build x), true, true, true",
        "parquet-mr version 1.10.0, true, true, true",
        "parquet-cpp version 1.5.1-SNAPSHOT, true, false, false",
        "parquet-cpp-arrow version 3.0.0, true, false, false",
        "parquet-cpp-arrow version 4.0.0, true, true, false",
        "parquet-cpp-arrow version 6.0.0, true, true, true",
        "parquet-cpp-arrow version 19.0.0-SNAPSHOT, true, true, true",
        "parquet-rs version 4.0.0, false, false, false",
        "parquet-rs version 57.0.0, true, false, true",
        "Polars, false, false, true",
        "Polars (python) version 2.0.0 (build x), true, false, true",
        "parquet-go version latest, true, true, false",
        "parquet-go version 18.4.0, true, true, true"
    })
    void faultyWritersAreKnownByName(String writer, boolean strings, boolean decimals, boolean zeroNulls)
            throws IOException {
        assertThat(bounds(new OddFile(Type.string()).createdBy(writer), hex("01"), hex("02"))
                        .hasBounds())
                .isEqualTo(strings);
        assertThat(bounds(new OddFile(BYTE_DECIMAL).createdBy(writer), hex("01"), hex("02"))
                        .hasBounds())
                .isEqualTo(decimals);
        assertThat(read(new OddFile().createdBy(writer), out -> out.i64(3, 0)).nullCount())
                .isEqualTo(zeroNulls ? 0 : UNKNOWN);
    }

    @Test
    void boundsAreExactOnlyIfFlagged() throws IOException {
        Statistics statistics = read(
                new OddFile(),
                out -> out.binary(5, int32(2)).binary(6, int32(1)).bool(8, true));
        assertThat(statistics.isMinExact()).isTrue();
        assertThat(statistics.isMaxExact()).isFalse();
    }

    @Test
    void nanMayBeAnywhereUnlessCounted() throws IOException {
        assertThat(bounds(new OddFile(Type.float64()), float64(1), float64(2)).mayHaveNaN())
                .isTrue();
        assertThat(read(new OddFile(Type.float64()), out -> out.i64(9, 0)).mayHaveNaN())
                .isFalse();
        assertThat(new OddFile().readChunk().statistics().mayHaveNaN()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"1", "2"})
    void aNanBoundVoidsBothBoundsAndAZeroNanCount(int order) throws IOException {
        Statistics statistics = read(
                new OddFile(Type.float64()).columnOrder(order),
                out -> out.binary(5, float64(Double.NaN)).binary(6, float64(1)).i64(9, 0));
        assertThat(statistics.min()).isNull();
        assertThat(statistics.mayHaveNaN()).isTrue();
    }

    @Test
    void aZeroBoundCoversBothZeros() throws IOException {
        Statistics statistics = read(
                new OddFile(Type.float64()),
                out -> out.binary(5, float64(-0.0))
                        .binary(6, float64(0.0))
                        .bool(7, true)
                        .bool(8, true));
        assertThat(statistics.minBytes()).isEqualTo(float64(-0.0));
        assertThat(statistics.maxBytes()).isEqualTo(float64(0.0));
        assertThat(statistics.isMinExact()).isFalse();
    }

    private static void assertBounds(PrimitiveType type, byte[] min, byte[] max, Object low, Object high)
            throws IOException {
        Statistics statistics = bounds(new OddFile(type), min, max);
        assertThat(statistics.min()).isEqualTo(low);
        assertThat(statistics.max()).isEqualTo(high);
    }

    private static Statistics deprecated(PrimitiveType type, byte[] min, byte[] max) throws IOException {
        return read(new OddFile(type).columnOrder(0), out -> out.binary(1, max).binary(2, min));
    }

    private static Statistics bounds(OddFile file, byte[] min, byte[] max) throws IOException {
        return read(file, out -> out.binary(5, max).binary(6, min));
    }

    private static Statistics read(OddFile file, Consumer<CompactWriter> fields) throws IOException {
        return file.metadata(out -> {
                    fields.accept(out.begin(12));
                    out.end();
                })
                .readChunk()
                .statistics();
    }
}
