package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.codec.Compression;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.Encoding;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Column;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.writer.PageVersion;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Lookups in pages of megabytes, as DuckDB writes them, of which only the start is decompressed. */
class LargePagesTest {
    private static final int ROWS = 60_000;
    private static final Schema SCHEMA = Schema.of(
            Field.required("id", Type.int64()),
            Field.optional("even", Type.string()),
            Field.optional("shrinking", Type.string()),
            Field.optional("list", Type.list(Type.int64())));
    private static final Map<PageVersion, byte[]> FILES = new EnumMap<>(PageVersion.class);

    /** Most bytes of one column lie in its first rows, so that a row's share of the page says little of its place. */
    private static Map<String, Object> row(int number) {
        Random random = new Random(number * 0x9E3779B97F4A7C15L);
        Map<String, Object> row = new HashMap<>();
        row.put("id", (long) number);
        row.put("even", number % 3 == 0 ? null : "text " + random.nextLong() + " and " + random.nextLong());
        row.put(
                "shrinking",
                number < ROWS / 4 ? random.longs(4).boxed().toList().toString() : number % 2 == 0 ? null : "x");
        row.put("list", number % 5 == 0 ? null : Collections.nCopies(number % 6, random.nextLong()));
        return row;
    }

    private static synchronized byte[] file(PageVersion version) {
        return FILES.computeIfAbsent(version, unseen -> {
            WriteOptions options = WriteOptions.defaults()
                    .withCompression(Compression.zstd(1))
                    .withPageVersion(version)
                    .withPageRows(ROWS)
                    .withPageBytes(16 << 20);
            for (Column column : SCHEMA.columns()) {
                options = options.withEncoding(column.path(), Encoding.PLAIN);
            }
            return Tables.write(SCHEMA, ROWS, LargePagesTest::row, options);
        });
    }

    @ParameterizedTest
    @EnumSource(PageVersion.class)
    void rowsAreRightWhereverInThePageTheyLie(PageVersion version) throws IOException {
        Random random = new Random(7);
        try (ParquetReader reader = ParquetReader.open(ByteBuffer.wrap(file(version)))) {
            for (int i = 0; i < 25; i++) {
                long[] rows = random.longs(1 + random.nextInt(4), 0, 1 + random.nextInt(ROWS))
                        .toArray();
                assertThat(Tables.rows(reader.scan().take(rows)))
                        .isEqualTo(LongStream.of(rows)
                                .mapToObj(row -> row((int) row))
                                .toList());
                assertThat(Tables.rows(reader.scan().where("id >= ?", rows[0]).limit(1)))
                        .containsExactly(row((int) rows[0]));
            }
        }
    }

    @Test
    void aPageWithoutAChecksumToVerifyIsReadOnlyAsFarAsItsRow() throws IOException {
        CountingFile file = new CountingFile(file(PageVersion.V1));
        try (ParquetReader reader =
                ParquetReader.open(file, ReadOptions.defaults().withChecksums(false))) {
            long size = reader.metadata().rowGroups().get(0).chunks().get(1).compressedSize();
            Scan even = reader.scan().select("even");
            for (Scan scan : new Scan[] {even.take(6001), even.offset(6001).limit(1)}) {
                file.reset();
                assertThat(Tables.rows(scan))
                        .containsExactly(Map.of("even", row(6001).get("even")));
                assertThat(file.bytes()).isLessThan(size / 4);
            }
        }
    }

    @Test
    void theChecksumCoversWhatIsNotDecompressed() throws IOException {
        byte[] damaged = file(PageVersion.V1).clone();
        try (ParquetReader reader = ParquetReader.open(ByteBuffer.wrap(damaged))) {
            ColumnChunk chunk = reader.metadata().rowGroups().get(0).chunks().get(1);
            damaged[(int) (chunk.offset() + chunk.compressedSize() - 1)] ^= 1;
            assertThatThrownBy(() -> Tables.rows(reader.scan().take(1)))
                    .isInstanceOf(CorruptFileException.class)
                    .hasMessageContaining("checksum");
        }
    }
}
