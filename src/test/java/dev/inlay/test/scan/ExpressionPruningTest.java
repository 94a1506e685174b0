package dev.inlay.test.scan;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.codec.Compression;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.Encoding;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.ScanPlan;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kind of metadata spares the reads that it can for patterns, pairs, tuples, lists and maps. */
class ExpressionPruningTest {
    private static final int ROWS = 8000;

    private static byte[] content;

    /** Eight row groups of ten pages. The bounds of {@code hashed} and {@code coded} rule nothing out. */
    @BeforeAll
    static void write() throws IOException {
        Schema schema = Schema.of(
                required("id", Type.int64()),
                optional("mirror", Type.decimal(9, 2)),
                optional("name", Type.string()),
                optional("items", Type.list(Type.struct(optional("n", Type.int32())))),
                optional("m", Type.map(Type.string(), Type.int32())),
                optional("hashed", Type.list(Type.int32())),
                optional("coded", Type.list(Type.string())));
        BatchBuilder rows = new BatchBuilder(schema);
        for (int id = 0; id < ROWS; id++) {
            rows.appendRow(List.of(
                    (long) id,
                    BigDecimal.valueOf(ROWS - id),
                    "Name " + (10_000 + id),
                    List.of(Map.of("n", id), Map.of("n", id + 1)),
                    Map.of("k" + id / 1000, id),
                    List.of(-1, id, ROWS),
                    List.of("a", "m" + id / 1000 + "x", "z")));
        }
        WriteOptions options = WriteOptions.defaults()
                .withRowGroupRows(1000)
                .withPageRows(100)
                .withCompression(Compression.NONE)
                .withBloomFilter("hashed.list.element")
                .withEncoding("coded.list.element", Encoding.RLE_DICTIONARY);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(file, options).batches(schema)) {
            out.write(rows.build());
            out.commit();
        }
        content = file.toByteArray();
    }

    /** The numbers are the rows left by statistics, bloom filters, dictionaries and page indexes, and those that match. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name LIKE 'Name 123_5'                          | 1000 | 1000 | 1000 |  100 |   10
            name ILIKE 'nAME 123%5'                         | 1000 | 1000 | 1000 |  100 |   10
            id IS NOT DISTINCT FROM 5                       | 1000 | 1000 | 1000 |  100 |    1
            (id < 7950) IS NOT TRUE                         | 1000 | 1000 | 1000 |  100 |   50
            id = mirror                                     | 1000 | 1000 | 1000 |  100 |    1
            (id, mirror) IN ((10, 7990), (7990, 7990))      | 1000 | 1000 | 1000 |  100 |    1
            (id, mirror) IN ((1,7999),(2,1),(3,1),(4,1),(5,1),(6,1),(7,1),(8,1),(9,1)) | 1000 | 1000 | 1000 | 100 | 1
            ANY_MATCH(items, i -> i.n > 150 AND i.n < 153)  | 1000 | 1000 | 1000 |  100 |    3
            ALL_MATCH(items, i -> i.n < 50)                 | 1000 | 1000 | 1000 |  100 |   49
            m['k3'] IS NOT NULL                             | 1000 | 1000 | 1000 | 1000 | 1000
            m['k3'] > 3949                                  | 1000 | 1000 | 1000 |  100 |   50
            4321 = ANY(hashed)                              | 8000 | 1000 | 1000 | 1000 |    1
            ANY_MATCH(coded, c -> c LIKE '%5_')             | 8000 | 8000 | 1000 | 1000 | 1000
            """)
    void skips(String filter, long byStatistics, long byBloomFilters, long byDictionaries, long byPages, long matches)
            throws IOException {
        try (ParquetReader file = ParquetReader.open(InputFile.of(content))) {
            assertThat(file.scan().where(filter).explain().stages())
                    .map(ScanPlan.Stage::rows)
                    .containsExactly((long) ROWS, byStatistics, byBloomFilters, byDictionaries, byPages);
        }
        assertThat(bytesRead(filter, true, matches)).isLessThan(bytesRead(filter, false, matches));
    }

    private static long bytesRead(String filter, boolean pruning, long matches) throws IOException {
        CountingFile input = new CountingFile(content);
        try (ParquetReader file =
                ParquetReader.open(input, ReadOptions.defaults().withPruning(pruning))) {
            input.reset();
            assertThat(file.scan().where(filter).count()).isEqualTo(matches);
            return input.bytes();
        }
    }
}
