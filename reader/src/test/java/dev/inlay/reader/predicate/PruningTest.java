package dev.inlay.reader.predicate;

import static dev.inlay.metadata.Statistics.UNKNOWN;
import static dev.inlay.reader.predicate.FakeChunks.ROWS;
import static dev.inlay.schema.Field.optional;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.filter.Filter;
import dev.inlay.format.BloomFilter;
import dev.inlay.metadata.Statistics;
import dev.inlay.reader.predicate.FakeChunks.Chunk;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BinaryVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class PruningTest {
    @Test
    void boundsAnswerNoneSomeOrAll() throws IOException {
        FakeChunks x = chunk(ints(10, 20, 0));
        assertThat(byStatistics(x, "x > 20", "x >= 20", "x <= 20", "x NOT IN (9, 21)", "x IN (9, 21)", "x != 15"))
                .containsExactly("FALSE", "x >= 20", "TRUE", "TRUE", "FALSE", "x != 15");
    }

    @Test
    void allNeedsAKnownNullCountOfZero() throws IOException {
        for (long nulls : new long[] {1, UNKNOWN}) {
            assertThat(byStatistics(chunk(ints(5, 5, nulls)), "x = 5", "NOT (x = 5)", "x IS NULL"))
                    .containsExactly("x IS NOT NULL", "FALSE", "x IS NULL");
        }
    }

    @Test
    void missingBoundsDoNotMeanAllNull() throws IOException {
        assertThat(byStatistics(chunk(Statistics.of(Type.int32(), 3, 0, false)), "x = 1", "x IS NOT NULL"))
                .containsExactly("x = 1", "x IS NOT NULL");
        assertThat(byStatistics(chunk(Statistics.of(Type.int32(), ROWS, 0, true)), "x != 1", "x IS NULL"))
                .containsExactly("FALSE", "TRUE");
    }

    @Test
    void aLeafsNullsAreNotItsStructs() throws IOException {
        Schema schema = Schema.of(optional("s", Type.struct(optional("x", Type.int32()))));
        FakeChunks allNull = new FakeChunks(schema, new Chunk(Statistics.of(Type.int32(), ROWS, 0, true), List.of()));
        assertThat(byStatistics(allNull, "s IS NULL", "s.x IS NULL")).containsExactly("s IS NULL", "TRUE");
    }

    @Test
    void anOrIsPrunedOnlyIfEveryBranchIs() throws IOException {
        assertThat(byStatistics(
                        twoColumns(), "x = 99 OR y = 5", "x = 99 OR y = 99", "x < 99 AND y = 5", "x < 99 OR y = 5"))
                .containsExactly("y = 5", "FALSE", "y = 5", "TRUE");
    }

    @Test
    void withoutANanCountNanMayBeAnywhere() throws IOException {
        String[] filters = {"x > 2", "x = 'NaN'", "NOT (x < 3)", "x < 3", "x < 1", "x >= 1"};
        Statistics unknown = Statistics.of(Type.float64(), 0, UNKNOWN, false);
        assertThat(byStatistics(chunk(unknown.withBounds(plain(1.0), true, plain(2.0), true)), filters))
                .containsExactly("x > 2", "x = 'NaN'", "NOT (x < 3)", "x < 3", "FALSE", "TRUE");
        assertThat(byStatistics(chunk(bounds(Type.float64(), plain(1.0), plain(2.0), 0)), filters))
                .containsExactly("FALSE", "FALSE", "FALSE", "TRUE", "FALSE", "TRUE");
        assertThat(byStatistics(chunk(Statistics.of(Type.float64(), 0, ROWS, false)), filters))
                .containsExactly("TRUE", "TRUE", "TRUE", "FALSE", "FALSE", "TRUE");
    }

    @Test
    void noConditionThatNanMeetsIsRuledOutByBoundsAlone() throws IOException {
        String[] filters = {"x != 1", "x NOT IN (1, 2)", "x >= 2"};
        Statistics uncounted = Statistics.of(Type.float64(), 0, UNKNOWN, false);
        assertThat(byStatistics(chunk(uncounted.withBounds(plain(1.0), true, plain(1.0), true)), filters))
                .containsExactly(filters);
        assertThat(byStatistics(chunk(bounds(Type.float64(), plain(1.0), plain(1.0), 0)), filters))
                .containsOnly("FALSE");
    }

    @Test
    void boundsCompareInTheOrderOfTheirType() throws IOException {
        assertThat(byStatistics(
                        chunk(bounds(Type.integer(32, false), plain(1), plain(-1), 0)), "x > 0", "x = 4000000000"))
                .containsExactly("TRUE", "x = 4000000000");
        assertThat(byStatistics(
                        chunk(bounds(Type.string(), "a".getBytes(UTF_8), "é".getBytes(UTF_8), 0)),
                        "x = 'z'",
                        "x LIKE 'ü%'"))
                .containsExactly("x = 'z'", "FALSE");
        for (int precision : new int[] {9, 30}) {
            PrimitiveType decimal = PrimitiveType.of(PhysicalType.BYTE_ARRAY, new LogicalType.Decimal(precision, 2));
            assertThat(byStatistics(
                            chunk(bounds(decimal, hex("80"), hex("0080"), 0)),
                            "x BETWEEN -1.28 AND 1.28",
                            "x > 1.275",
                            "x < -1.28"))
                    .containsExactly("TRUE", "x > 1.275", "FALSE");
        }
    }

    @Test
    void bloomFiltersAreProbedWithThePlainStoredValue() throws IOException {
        assertThat(byBloomFilter(Type.integer(8, true), plain(-30), "x = -30", "x IN (1, 2, 3)"))
                .containsExactly("x = -30", "FALSE");
        assertThat(byBloomFilter(Type.integer(32, false), plain(-1), "x = 4294967295", "x = 1"))
                .containsExactly("x = 4294967295", "FALSE");
        assertThat(byBloomFilter(Type.string(), hex("c3a9"), "x = 'é'", "x IN ('', 'e')"))
                .containsExactly("x = 'é'", "FALSE");
        assertThat(byBloomFilter(Type.float16(), hex("003c"), "x = 1", "x = 2")).containsExactly("x = 1", "FALSE");
        for (int precision : new int[] {9, 20}) {
            PrimitiveType decimal =
                    new PrimitiveType(PhysicalType.FIXED_LEN_BYTE_ARRAY, 10, new LogicalType.Decimal(precision, 1));
            assertThat(byBloomFilter(decimal, hex("ff".repeat(9) + "ce"), "x = -5", "x = 5"))
                    .containsExactly("x = -5", "FALSE");
        }
    }

    @Test
    void bothZerosAreProbedAndNanNever() throws IOException {
        assertThat(byBloomFilter(Type.float64(), plain(-0.0), "x = 0", "x IN (1, 'NaN')", "x = 1"))
                .containsExactly("x = 0", "x IN (1, 'NaN')", "FALSE");
    }

    @Test
    void bloomFiltersAreNotReadWhereTheyCannotHelp() throws IOException {
        PrimitiveType decimal = PrimitiveType.of(PhysicalType.BYTE_ARRAY, new LogicalType.Decimal(9, 0));
        FakeChunks decimals = chunk(Statistics.of(decimal, 1, 0, false));
        Pruning.byBloomFilters(bind(decimals, "x = 1"), decimals);
        assertThat(decimals.requests).isEmpty();

        FakeChunks ints = twoColumns();
        ints.bloomFilter = BloomFilter.create(1, 0.01);
        Pruning.byBloomFilters(bind(ints, "x != 1 AND y > 3"), ints);
        assertThat(ints.requests).isEmpty();
        assertThat(Pruning.byBloomFilters(bind(ints, "x = 1 AND y = 3"), ints)).hasToString("FALSE");
        assertThat(ints.requests).containsExactly("bloom filter x");
    }

    @Test
    void aDictionarySaysNothingAboutNulls() throws IOException {
        FakeChunks x = chunk(Statistics.of(Type.string(), UNKNOWN, 0, false));
        assertThat(Pruning.byDictionaries(bind(x, "x = 'b'"), x)).hasToString("x = 'b'");
        x.dictionary = BinaryVector.ofStrings("a", "z");
        assertThat(Pruning.byDictionaries(bind(x, "x = 'a'"), x)).hasToString("x = 'a'");
        assertThat(Pruning.byDictionaries(bind(x, "x != 'b'"), x)).hasToString("x IS NOT NULL");
        assertThat(Pruning.byDictionaries(bind(x, "x NOT IN ('a', 'z') OR x IS NULL"), x))
                .hasToString("x IS NULL");
    }

    @Test
    void pagesThatDoNotLineUpCombineByRows() throws IOException {
        FakeChunks chunks = twoColumns();
        PageVerdicts and = Pruning.byPageIndexes(bind(chunks, "x >= 15 AND y < 30"), chunks);
        assertThat(and.candidates()).hasToString("[0, 30)");
        assertThat(and.certain()).hasToString("[20, 30)");
        PageVerdicts or = Pruning.byPageIndexes(bind(chunks, "x < 20 OR x >= 40 OR y = 1000"), chunks);
        assertThat(or.candidates()).hasToString("[0, 20) [40, 60)");
        assertThat(or.certain()).hasToString("[0, 20) [40, 60)");
        PageVerdicts withNulls = Pruning.byPageIndexes(bind(chunks, "y >= 30"), chunks);
        assertThat(withNulls).isEqualTo(new PageVerdicts(RowRanges.of(30, 60), RowRanges.NONE));
    }

    @Test
    void noFurtherIndexIsReadOnceNoRowIsLeft() throws IOException {
        FakeChunks chunks = twoColumns();
        assertThat(Pruning.byPageIndexes(bind(chunks, "x = 99 AND y = 1"), chunks)
                        .candidates())
                .isEqualTo(RowRanges.NONE);
        assertThat(chunks.requests).containsExactly("column index x");
    }

    @Test
    void withoutAnIndexEveryRowIsACandidate() throws IOException {
        FakeChunks x = chunk(ints(1, 2, 0));
        assertThat(Pruning.byPageIndexes(bind(x, "x = 1"), x))
                .isEqualTo(new PageVerdicts(RowRanges.all(ROWS), RowRanges.NONE));
    }

    /** Both hold the row's number: x in three pages, and y in two, with a null in the second. */
    private static FakeChunks twoColumns() throws IOException {
        return new FakeChunks(
                Schema.of(optional("x", Type.int32()), optional("y", Type.int32())),
                new Chunk(ints(0, 59, 0), List.of(ints(0, 19, 0), ints(20, 39, 0), ints(40, 59, 0))),
                new Chunk(ints(0, 59, 1), List.of(ints(0, 29, 0), ints(30, 59, 1))));
    }

    private static FakeChunks chunk(Statistics statistics) throws IOException {
        return new FakeChunks(OneColumn.schema(statistics.type()), new Chunk(statistics, List.of()));
    }

    private static Predicate bind(FakeChunks chunks, String filter) {
        return OneColumn.bind(Filter.parse(filter), chunks.schema, chunks.schema);
    }

    private static List<String> byStatistics(FakeChunks chunks, String... filters) {
        return List.of(filters).stream()
                .map(filter -> Pruning.byStatistics(bind(chunks, filter), chunks.rowGroup())
                        .toString())
                .toList();
    }

    private static List<String> byBloomFilter(PrimitiveType type, byte[] stored, String... filters) throws IOException {
        FakeChunks chunks = chunk(Statistics.of(type, 0, UNKNOWN, false));
        chunks.bloomFilter = BloomFilter.create(1, 0.001);
        chunks.bloomFilter.insert(BloomFilter.hash(stored, 0, stored.length));
        List<String> left = new ArrayList<>();
        for (String filter : filters) {
            left.add(Pruning.byBloomFilters(bind(chunks, filter), chunks).toString());
        }
        return left;
    }

    private static Statistics ints(int min, int max, long nulls) {
        return bounds(Type.int32(), plain(min), plain(max), nulls);
    }

    private static Statistics bounds(PrimitiveType type, byte[] min, byte[] max, long nulls) {
        return Statistics.of(type, nulls, 0, false).withBounds(min, false, max, false);
    }

    private static byte[] plain(int value) {
        return ByteBuffer.allocate(4).order(LITTLE_ENDIAN).putInt(value).array();
    }

    private static byte[] plain(double value) {
        return ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putDouble(value).array();
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
