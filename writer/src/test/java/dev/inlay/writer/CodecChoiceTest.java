package dev.inlay.writer;

import static dev.inlay.metadata.CompressionCodec.GZIP;
import static dev.inlay.metadata.CompressionCodec.LZ4_RAW;
import static dev.inlay.metadata.CompressionCodec.UNCOMPRESSED;
import static dev.inlay.metadata.CompressionCodec.ZSTD;
import static dev.inlay.metadata.Encoding.DELTA_BINARY_PACKED;
import static dev.inlay.metadata.Encoding.DELTA_LENGTH_BYTE_ARRAY;
import static dev.inlay.metadata.Encoding.PLAIN;
import static dev.inlay.metadata.Encoding.RLE_DICTIONARY;
import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.column;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.inlay.codec.Compression;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.LongVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How the policies trade a reader's time against bytes. */
class CodecChoiceTest {
    private static final WriteOptions FAST = DEFAULTS.withEncodingPolicy(EncodingPolicy.FAST);
    private static final WriteOptions ALL_ZSTD = DEFAULTS.withCompression(Compression.ZSTD);

    private final Random random = new Random(1);

    /** Words from a short list, which LZ4 and ZSTD both shrink, but ZSTD far more. */
    private BinaryVector text(int rows) {
        List<String> words = Stream.generate(() -> Long.toString(random.nextLong(1L << 40), 36))
                .limit(200)
                .toList();
        return BinaryVector.ofStrings(Stream.generate(() -> random.ints(random.nextInt(2, 5), 0, words.size())
                        .mapToObj(words::get)
                        .collect(Collectors.joining(" ")))
                .limit(rows)
                .toArray(String[]::new));
    }

    private Batch table(int rows) {
        return Batch.of(
                Schema.parse("""
                        message m { required int64 id; required int64 amount; required int64 kind;
                        required double score; required binary note (STRING); }"""),
                LongVector.of(LongStream.range(0, rows).toArray()),
                LongVector.of(random.longs(rows, 0, 1 << 24).toArray()),
                LongVector.of(random.longs(rows, 0, 11).map(i -> 1000 * i).toArray()),
                DoubleVector.of(random.doubles(rows).toArray()),
                text(rows));
    }

    private static List<CompressionCodec> codecs(Written written) {
        return written.metadata.rowGroups().get(0).chunks().stream()
                .map(ColumnChunk::codec)
                .toList();
    }

    private static double size(WriteOptions options, Batch... batches) throws IOException {
        return Written.of(options, batches).bytes.length;
    }

    @Test
    void fastGivesEachChunkItsOwnEncodingAndCodec() throws IOException {
        Batch rows = table(40_000);
        Written fast = Written.of(FAST, rows);

        assertThat(codecs(fast).subList(1, 5)).containsExactly(UNCOMPRESSED, UNCOMPRESSED, UNCOMPRESSED, LZ4_RAW);
        assertThat(fast.metadata.rowGroups().get(0).chunks())
                .extracting(chunk -> chunk.encodingStats()
                        .get(chunk.encodingStats().size() - 1)
                        .encoding())
                .containsExactly(
                        DELTA_BINARY_PACKED, DELTA_BINARY_PACKED, RLE_DICTIONARY, PLAIN, DELTA_LENGTH_BYTE_ARRAY);
        assertThat(fast.bytes.length / size(ALL_ZSTD, rows)).isLessThan(1.15);
        assertThat(fast.rows()).isEqualTo(Written.rows(rows));
    }

    @Test
    void fastTakesZstdWhereNothingElseKeepsTheFileSmall() throws IOException {
        Batch rows = column(Type.string(), text(40_000));
        Written fast = Written.of(FAST, rows);
        assertThat(codecs(fast)).containsExactly(ZSTD);
        assertThat(fast.bytes.length / size(ALL_ZSTD, rows)).isLessThan(1.15);
        assertThat(fast.rows()).isEqualTo(Written.rows(rows));
    }

    @Test
    void whatIsSetWinsOverFast() throws IOException {
        Batch rows = table(10_000);
        assertThat(codecs(Written.of(FAST.withCompression(Compression.ZSTD), rows)))
                .containsOnly(ZSTD, UNCOMPRESSED)
                .endsWith(ZSTD, ZSTD, ZSTD);
        assertThat(codecs(Written.of(FAST.withCompression(Compression.NONE), rows)))
                .containsOnly(UNCOMPRESSED);
        assertThat(codecs(Written.of(FAST.withCompression("score", Compression.GZIP), rows)))
                .endsWith(UNCOMPRESSED, GZIP, LZ4_RAW);
        assertThat(Written.of(FAST.withEncoding("id", PLAIN), rows).dataEncodings())
                .containsExactly(PLAIN);
        assertThat(Written.of(FAST, rows).pageStarts(0)).containsExactly(0L, 8192L);
        assertThat(Written.of(DEFAULTS.withPageRows(6000).withEncodingPolicy(EncodingPolicy.FAST), rows)
                        .pageStarts(0))
                .containsExactly(0L, 6000L);
    }

    @Test
    void theDefaultGivesUpZstdOnlyWithinThreePercent() throws IOException {
        Batch rows = table(40_000);
        assertThat(codecs(Written.of(ALL_ZSTD, rows))).containsOnly(ZSTD);
        assertThat(codecs(Written.of(DEFAULTS, rows))).containsExactly(ZSTD, ZSTD, UNCOMPRESSED, UNCOMPRESSED, ZSTD);
        assertThat(size(DEFAULTS, rows) / size(ALL_ZSTD, rows)).isLessThan(1.03);

        // Alone, the same column would cost 6%.
        assertThat(codecs(Written.of(DEFAULTS, column(Type.float64(), rows.column(3)))))
                .containsExactly(ZSTD);
    }

    @ParameterizedTest
    @EnumSource
    void pagesThatCompressAreFoundAmongThoseThatDoNot(EncodingPolicy policy) throws IOException {
        WriteOptions options = DEFAULTS.withEncodingPolicy(policy).withPageRows(2000);
        for (int period : new int[] {2, 8, 100}) {
            // The second kind has no repeats for LZ4 to find, and no order for deltas.
            for (long mask : new long[] {0xFF, 0x0303_0303_0303_0303L}) {
                Batch[] pages = IntStream.range(0, 16)
                        .mapToObj(i -> longs(random.longs(2000).map(n -> i % period == 0 ? n : n & mask)))
                        .toArray(Batch[]::new);
                double apart = 0;
                for (Batch page : pages) {
                    apart += Written.of(ALL_ZSTD.withDictionaryBytes(0), page)
                            .chunk()
                            .compressedSize();
                }
                Written written = Written.of(options, pages);
                assertThat(written.chunk().compressedSize() / apart)
                        .as("%d %x", period, mask)
                        .isLessThan(1.15);
                assertThat(written.rows()).isEqualTo(Written.rows(pages));
            }
        }
    }

    @Test
    void fastFollowsDataThatChangesWithinAChunk() throws IOException {
        Batch[] batches = {longs(random.longs(8192)), longs(LongStream.range(0, 81_920)), longs(random.longs(8192))};
        Written written = Written.of(FAST, batches);
        assertThat(written.dataEncodings()).containsExactly(PLAIN, DELTA_BINARY_PACKED);
        assertThat(written.chunk().encodingStats())
                .extracting(stat -> stat.pageCount())
                .containsExactly(2, 10);
        assertThat(written.chunk().compressedSize()).isLessThan(2 * 8192 * 8 + 8000);
        assertThat(written.rows()).isEqualTo(Written.rows(batches));
    }

    @Test
    void aLowerLevelDoesNotOutlastTheDataThatItSuited() throws IOException {
        byte[] noise = new byte[5 << 20];
        random.nextBytes(noise);
        int[] starts = IntStream.range(0, noise.length / 64).map(i -> 64 * i).toArray();
        int[] lengths = IntStream.of(starts).map(start -> 64).toArray();
        Batch first = column(Type.binary(), BinaryVector.of(noise, starts, lengths, starts.length, null));
        Batch then = column(Type.binary(), text(200_000));
        double growth = size(DEFAULTS, first, then) - noise.length;
        assertThat(growth / (size(ALL_ZSTD, first, then) - noise.length)).isLessThan(1.01);
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPATIBLE", "FAST"})
    void neitherThreadsNorBatchesNorEstimatesChangeAByte(EncodingPolicy policy) throws IOException {
        WriteOptions options = DEFAULTS.withEncodingPolicy(policy).withRowGroupRows(90_000);
        Batch rows = table(120_000);
        Written expected = Written.of(options.withThreads(1), rows);

        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(stream, options.withThreads(16)).batches(rows.schema())) {
            for (int from = 0, to; from < rows.rowCount(); from = to) {
                to = Math.min(rows.rowCount(), from + random.nextInt(1, 20_000));
                out.write(rows.slice(from, to));
                assertThat(out.estimatedBytes()).isPositive();
            }
            assertThat(out.estimatedBytes()).isCloseTo(expected.bytes.length, withinPercentage(10));
            out.commit();
        }
        assertThat(Arrays.mismatch(stream.toByteArray(), expected.bytes)).isEqualTo(-1);
    }
}
