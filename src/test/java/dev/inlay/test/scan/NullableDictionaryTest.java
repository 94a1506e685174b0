package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.io.InputFile;
import dev.inlay.metadata.Encoding;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small dictionaries with nulls are decoded in their own way, which a batch may have to leave at any page. */
class NullableDictionaryTest {
    private static final int ROWS = 9000;
    private static final Schema SCHEMA = Schema.of(
            Field.required("row", Type.int32()),
            Field.optional("long", Type.int64()),
            Field.optional("int", Type.int32()),
            Field.optional("float", Type.float32()),
            Field.optional("double", Type.float64()),
            Field.optional("text", Type.string()));

    /** Each dictionary grows by an entry every so many rows, so ids get wider, and it is given up once it is full. */
    @ParameterizedTest
    @CsvSource({"0.05, 5000, 1000", "0.05, 600, 1000", "0.3, 200, 1000", "0.3, 600, 40", "0.8, 1500, 1000"})
    void everySlotHasItsValue(double nulls, int rowsPerEntry, int dictionaryBytes) throws IOException {
        Random random = new Random(rowsPerEntry);
        List<Map<String, Object>> rows = IntStream.range(0, ROWS)
                .mapToObj(row -> row(row, row / 1500 == 4 ? 0 : nulls, 2 + row / rowsPerEntry, random))
                .toList();
        WriteOptions options = WriteOptions.defaults().withPageRows(1500).withDictionaryBytes(dictionaryBytes);
        for (String column : List.of("long", "int", "float", "double", "text")) {
            options = options.withEncoding(column, Encoding.RLE_DICTIONARY);
        }
        InputFile file = InputFile.of(Tables.write(SCHEMA, ROWS, rows::get, options));
        try (ParquetReader reader =
                ParquetReader.open(file, ReadOptions.defaults().withThreads(1))) {
            assertThat(Tables.rows(reader.scan())).isEqualTo(rows);
            assertThat(Tables.rows(reader.scan().where("row >= 1111"))).isEqualTo(rows.subList(1111, ROWS));
            long zeros = reader.scan()
                    .select("long")
                    .collect(() -> new long[1], (count, batch) -> count[0] += zeros(batch.longs(0)), (a, b) -> a)[0];
            assertThat(zeros)
                    .isEqualTo(
                            rows.stream().filter(row -> row.get("long") == null).count());
        }
    }

    private static long zeros(LongVector values) {
        return IntStream.range(0, values.size())
                .filter(i -> values.array()[i] == 0)
                .count();
    }

    private static Map<String, Object> row(int number, double nulls, int entries, Random random) {
        int entry = 1 + random.nextInt(entries);
        Map<String, Object> row = new HashMap<>(Map.of(
                "long", -1L * entry, "int", entry, "float", entry / 2f, "double", entry / 4.0, "text", "e" + entry));
        row.replaceAll((column, value) -> random.nextDouble() < nulls ? null : value);
        row.put("row", number);
        return row;
    }
}
