package dev.inlay.writer;

import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.column;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.format.BloomFilter;
import dev.inlay.format.ChunkIndexes;
import dev.inlay.format.ColumnIndex;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.SortingColumn;
import dev.inlay.metadata.Statistics;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.LongVector;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StatisticsTest {
    @Test
    void boundsFollowEachTypesOwnOrderWithinAndAcrossPages() throws IOException {
        assertBounds(Type.int32(), IntVector.of(3, -7, 5), -7, 5);
        assertBounds(Type.integer(32, false), IntVector.of(3, -1, 1), 1L, 0xFFFF_FFFFL);
        assertBounds(
                Type.integer(64, false), LongVector.of(Long.MIN_VALUE, 0, 9), BigInteger.ZERO, BigInteger.TWO.pow(63));
        assertBounds(Type.float16(), FloatVector.of(-1, -2, 0.5f), -2f, 0.5f);
        assertBounds(Type.float32(), FloatVector.of(-1, Float.NEGATIVE_INFINITY, -3), Float.NEGATIVE_INFINITY, -1f);
        assertBounds(Type.string(), BinaryVector.ofStrings("\uFFFD", "😀", "a", ""), "", "😀");
        assertBounds(
                Type.string(),
                BinaryVector.ofStrings("same head 2", "same head 3", "same head 1"),
                "same head 1",
                "same head 3");
        for (int length : new int[] {0, 5, 16}) {
            PhysicalType physical = length == 0 ? PhysicalType.BYTE_ARRAY : PhysicalType.FIXED_LEN_BYTE_ARRAY;
            assertBounds(
                    new PrimitiveType(physical, length, new LogicalType.Decimal(9, 0)),
                    LongVector.of(127, -1, -129, 256, -128, 128),
                    BigDecimal.valueOf(-129),
                    BigDecimal.valueOf(256));
        }
    }

    @Test
    void aZeroBoundCoversBothZeros() throws IOException {
        for (double zero : new double[] {0.0, -0.0}) {
            Statistics statistics = statistics(Type.float64(), DoubleVector.of(zero));
            assertThat(statistics.nanCount()).isZero();
            assertThat(HexFormat.of()
                            .formatHex(Written.of(DEFAULTS, column(Type.float64(), DoubleVector.of(zero))).bytes))
                    .contains("2808" + "0000000000000000" + "1808" + "0000000000000080");
        }
    }

    @Test
    void aChunkWithNaNHasItsCountButNeitherBoundsNorAColumnIndex() throws IOException {
        DoubleVector values = DoubleVector.of(1, 2, Double.longBitsToDouble(-1), 3, Double.NaN);
        Written written = Written.of(DEFAULTS.withPageRows(2), column(Type.float64(), values));

        assertThat(written.chunk().statistics().nanCount()).isEqualTo(2);
        assertThat(written.chunk().statistics().hasBounds()).isFalse();
        assertThat(written.chunk().columnIndexRange()).isNull();
        assertThat(written.pageStarts(0)).containsExactly(0L, 2L, 4L);
    }

    @Test
    void aDictionaryKeepsBothZeros() throws IOException {
        Batch batch = column(Type.float64(), DoubleVector.of(0.0, -0.0, Double.NaN, 0.0, -0.0));
        Written written = Written.of(DEFAULTS.withEncoding("c", Encoding.RLE_DICTIONARY), batch);
        assertThat(written.dataEncodings()).containsExactly(Encoding.RLE_DICTIONARY);
        assertThat(written.rows()).isEqualTo(Written.rows(batch));
    }

    @Test
    void aDictionaryKeepsTheBitsOfEachNan() throws IOException {
        long[] bits = {0x7FF8_0000_0000_0000L, 0x7FF8_0000_0000_0001L, -1};
        Batch batch = column(
                Type.float64(),
                DoubleVector.of(LongStream.of(bits)
                        .mapToDouble(Double::longBitsToDouble)
                        .toArray()));
        Written written = Written.of(DEFAULTS.withEncoding("c", Encoding.RLE_DICTIONARY), batch);

        assertThat(written.dataEncodings()).containsExactly(Encoding.RLE_DICTIONARY);
        assertThat(written.rows())
                .map(row -> Double.doubleToRawLongBits((Double) ((Written.Pair) ((List<?>) row).get(0)).value()))
                .containsExactly(bits[0], bits[1], bits[2]);
    }

    @Test
    void aPageOfListsHoldsWholeRowsHoweverSmallItShouldBe() throws IOException {
        IntVector elements = IntVector.of(IntStream.range(0, 3000).toArray());
        ListVector lists = ListVector.of(new int[] {0, 1000, 2000, 3000}, elements, 3, null);
        Written written = Written.of(DEFAULTS.withPageBytes(1000), column(Type.list(Type.int32()), lists));
        ColumnIndex pages = ChunkIndexes.of(written.chunk(), written.file).readColumnIndex();

        assertThat(written.pageStarts(0)).containsExactly(0L, 1L, 2L);
        assertThat(IntStream.range(0, pages.pageCount())
                        .mapToObj(page -> pages.page(page).max()))
                .containsExactly(999, 1999, 2999);
    }

    @Test
    void longTextIsCutAtACharacterAndItsMaximumRoundedUp() throws IOException {
        Written written = Written.of(DEFAULTS, column(Type.string(), BinaryVector.ofStrings("€".repeat(500))));

        Statistics chunk = written.chunk().statistics();
        assertThat(chunk.min()).isEqualTo("€".repeat(85));
        assertThat(chunk.max()).isEqualTo("€".repeat(84) + "₭");
        assertThat(chunk.isMinExact() || chunk.isMaxExact()).isFalse();
        assertThat(ChunkIndexes.of(written.chunk(), written.file)
                        .readColumnIndex()
                        .page(0)
                        .max())
                .isEqualTo("€".repeat(20) + "₭");
    }

    @Test
    void roundingUpSkipsSurrogatesAndCarries() throws IOException {
        assertThat(statistics(Type.string(), BinaryVector.ofStrings("\uD7FF".repeat(99)))
                        .max())
                .isEqualTo("\uD7FF".repeat(84) + "\uE000");
        String last = Character.toString(Character.MAX_CODE_POINT);
        assertThat(statistics(Type.string(), BinaryVector.ofStrings("a" + last.repeat(99)))
                        .max())
                .isEqualTo("b");
        byte[] ones = new byte[2000];
        Arrays.fill(ones, (byte) -1);
        assertThat(statistics(Type.binary(), BinaryVector.of(new byte[][] {ones}))
                        .hasBounds())
                .isFalse();
        ones[0] = 7;
        assertThat(statistics(Type.binary(), BinaryVector.of(new byte[][] {ones}))
                        .maxBytes())
                .containsExactly(8);
    }

    @Test
    void decimalsAndFixedBytesAreNeverCut() throws IOException {
        BigInteger huge = BigInteger.TEN.pow(700).negate();
        Type decimal = PrimitiveType.of(PhysicalType.BYTE_ARRAY, new LogicalType.Decimal(701, 0));
        assertThat(statistics(decimal, BinaryVector.of(new byte[][] {huge.toByteArray()}))
                        .min())
                .isEqualTo(new BigDecimal(huge));
        assertThat(statistics(Type.fixed(300), BinaryVector.of(new byte[1][300]))
                        .maxBytes())
                .hasSize(300);
    }

    @Test
    void nullsAndEmptyListsAreCountedByPage() throws IOException {
        IntVector elements = IntVector.of(new int[] {4, 0, 6}, 3, new long[] {0b101});
        ListVector lists = ListVector.of(new int[] {0, 0, 0, 2, 3}, elements, 4, new long[] {0b1110});
        Written written = Written.of(DEFAULTS.withPageRows(2), column(Type.list(Type.int32()), lists));

        ColumnIndex pages = ChunkIndexes.of(written.chunk(), written.file).readColumnIndex();
        assertThat(written.chunk().statistics().nullCount()).isEqualTo(3);
        assertThat(pages.page(0).isAllNull()).isTrue();
        assertThat(pages.page(1).nullCount()).isEqualTo(1);
        assertThat(List.of(pages.page(1).min(), pages.page(1).max())).containsExactly(4, 6);
    }

    @Test
    void aBloomFilterHoldsEveryValueAndIsSizedByTheDistinctOnes() throws IOException {
        WriteOptions options = DEFAULTS.withBloomFilter("c").withPageRows(1000);
        Batch batch = longs(LongStream.range(0, 60_000).map(i -> i / 10));
        WriteOptions dictionary = options.withEncoding("c", Encoding.RLE_DICTIONARY);
        for (WriteOptions each :
                List.of(dictionary, dictionary.withDictionaryBytes(8000), options.withDictionaryBytes(0))) {
            Written written = Written.of(each, batch);
            BloomFilter filter = ChunkIndexes.of(written.chunk(), written.file).readBloomFilter();

            assertThat(filter.size()).isEqualTo(BloomFilter.sizeFor(6000, 0.01));
            assertThat(LongStream.range(0, 6000).allMatch(i -> filter.mightContain(BloomFilter.hash(i))))
                    .isTrue();
            assertThat(LongStream.range(6000, 26_000)
                            .filter(i -> filter.mightContain(BloomFilter.hash(i)))
                            .count())
                    .isLessThan(200);
        }
    }

    @Test
    void aBloomFilterHashesValuesAtTheirStoredWidth() throws IOException {
        assertHashed(Type.integer(8, true), IntVector.of(-3), "fdffffff");
        assertHashed(Type.decimal(5, 1), LongVector.of(-3), "fdffffff");
        assertHashed(Type.decimal(20, 1), BinaryVector.of(new byte[][] {{-3}}), "fffffffffffffffffd");
        assertHashed(Type.float16(), FloatVector.of(-2), "00c0");
        assertHashed(Type.string(), BinaryVector.ofStrings("ab"), "6162");
    }

    @Test
    void theFooterHoldsMetadataOrderAndTheWritersName() throws IOException {
        WriteOptions options = DEFAULTS.withMetadata("k", "v")
                .withMetadata("bare", null)
                .withSortOrder(SortKey.descending("c").withNullsFirst());
        Written written = Written.of(options, longs(LongStream.of(2, 1)));

        assertThat(written.metadata.keyValues())
                .hasSize(2)
                .containsEntry("k", "v")
                .containsEntry("bare", null);
        assertThat(written.metadata.rowGroups().get(0).sortingColumns())
                .containsExactly(new SortingColumn(0, true, true));
        String pom = Files.readString(Path.of(System.getProperty("inlay.root"), "pom.xml"));
        String version = pom.substring(pom.indexOf("<version>") + "<version>".length(), pom.indexOf("</version>"));
        assertThat(written.metadata.createdBy())
                .matches("inlay version " + Pattern.quote(version) + " \\(build ([0-9a-f]{7}|unknown)\\)");
    }

    private static void assertHashed(Type type, ColumnVector value, String plain) throws IOException {
        Written written = Written.of(DEFAULTS.withBloomFilter("c"), column(type, value));
        byte[] bytes = HexFormat.of().parseHex(plain);
        assertThat(ChunkIndexes.of(written.chunk(), written.file)
                        .mightContainAny(BloomFilter.hash(bytes, 0, bytes.length)))
                .isTrue();
    }

    private static void assertBounds(Type type, ColumnVector values, Object min, Object max) throws IOException {
        for (int pageRows : new int[] {1, 100}) {
            Statistics statistics = Written.of(DEFAULTS.withPageRows(pageRows), column(type, values))
                    .chunk()
                    .statistics();
            assertThat(List.of(statistics.min(), statistics.max())).containsExactly(min, max);
            assertThat(statistics.isMinExact() && statistics.isMaxExact()).isTrue();
        }
    }

    private static Statistics statistics(Type type, ColumnVector values) throws IOException {
        return Written.of(DEFAULTS, column(type, values)).chunk().statistics();
    }
}
