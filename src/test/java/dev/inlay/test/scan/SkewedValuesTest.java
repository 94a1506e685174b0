package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.MemoryBudget;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.Encoding;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Batches end early where values are far larger than the metadata's averages, and no row is lost or repeated. */
class SkewedValuesTest {
    private static final int BUDGET = 2 << 20;
    private static final Schema SCHEMA = Schema.of(
            Field.required("id", Type.int32()),
            Field.optional("text", Type.string()),
            Field.optional("numbers", Type.list(Type.int64())),
            Field.optional("texts", Type.list(Type.string())));

    @Property(tries = 60, seed = "13")
    void batchesStayWithinTheBudget(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        int rows = 2500;
        List<Map<String, Object>> all = new ArrayList<>();
        int[] heavy = random.ints(3, 0, rows).toArray();
        String prefix = "x".repeat(15_000);
        for (int i = 0; i < rows; i++) {
            Map<String, Object> row = new HashMap<>(Map.of("id", i));
            row.put("text", i % 17 == 0 || i / 100 == 3 ? null : (near(i, heavy[0]) ? prefix : "") + i);
            row.put("numbers", Collections.nCopies(near(i, heavy[1]) ? 1500 : i % 3, i % 2 == 0 ? null : 5L));
            row.put("texts", i % 5 == 0 ? null : Collections.nCopies(i % 4, near(i, heavy[2]) ? prefix : "t"));
            all.add(row);
        }
        Encoding encoding = random.nextInt(3) > 0 ? Encoding.DELTA_BYTE_ARRAY : Encoding.PLAIN;
        WriteOptions layout = WriteOptions.defaults()
                .withEncoding("text", encoding)
                .withEncoding("texts", encoding)
                .withPageRows(50 + random.nextInt(3000))
                .withPageBytes(encoding == Encoding.PLAIN ? 60_000 : 8 << 20);
        MemoryBudget budget = MemoryBudget.ofBytes(BUDGET);
        ReadOptions options = ReadOptions.defaults().withMemoryBudget(budget).withThreads(1 + random.nextInt(2));
        int step = new int[] {1, 2, 40}[random.nextInt(3)];
        List<Integer> ids = IntStream.range(0, rows)
                .filter(i -> i % step == 0 || i == 7)
                .boxed()
                .toList();
        boolean testsText = random.nextBoolean();
        int offset = random.nextInt(2) * random.nextInt(ids.size());
        try (ParquetReader reader =
                ParquetReader.open(InputFile.of(Tables.write(SCHEMA, rows, all::get, layout)), options)) {
            Scan scan = reader.scan().where("id IN (?)", ids).offset(offset);
            scan = testsText ? scan.where("text != '14' AND (numbers IS NOT NULL OR id = 3)") : scan;

            assertThat(Tables.rows(scan))
                    .isEqualTo(ids.stream()
                            .map(all::get)
                            .filter(row -> !testsText
                                    || (row.get("text") != null
                                            && !row.get("text").equals("14")))
                            .skip(offset)
                            .toList());
        }
        assertThat(budget.used()).isZero();
    }

    private static boolean near(int row, int other) {
        return Math.abs(row - other) < 100;
    }

    @Test
    void aHugeValueAmongSmallOnesIsNeverCopied() throws IOException {
        Schema schema =
                Schema.of(Field.required("text", Type.string()), Field.required("texts", Type.list(Type.string())));
        String huge = "x".repeat(BUDGET * 6 / 10);
        IntFunction<Map<String, Object>> row =
                i -> Map.of("text", i == 500 ? huge : "a" + i, "texts", List.of(i == 500 ? huge : "b" + i));
        WriteOptions layout = WriteOptions.defaults()
                .withEncoding("text", Encoding.PLAIN)
                .withEncoding("texts", Encoding.PLAIN)
                .withPageRows(100);
        ReadOptions options = ReadOptions.defaults().withMemoryBudget(MemoryBudget.ofBytes(BUDGET));
        try (ParquetReader reader =
                ParquetReader.open(InputFile.of(Tables.write(schema, 1000, row, layout)), options)) {
            for (String column : List.of("text", "texts")) {
                assertThat(Tables.rows(reader.scan().select(column)))
                        .isEqualTo(IntStream.range(0, 1000)
                                .mapToObj(i -> Map.of(column, row.apply(i).get(column)))
                                .toList());
            }
        }
    }

    @Test
    void columnsThatNoFileStoresCountTowardsABatch() throws IOException {
        Schema stored = Schema.of(Field.required("id", Type.int32()));
        byte[] file = Tables.write(stored, 5000, i -> Map.of("id", i), WriteOptions.defaults());
        Schema missing = Schema.of(IntStream.range(0, 200)
                .mapToObj(i -> Field.optional("c" + i, Type.int64()))
                .toList());
        ReadOptions options = ReadOptions.defaults().withMemoryBudget(MemoryBudget.ofBytes(BUDGET));
        try (ParquetReader reader = ParquetReader.open(InputFile.of(file), options)) {
            long[] rows = {0};
            reader.scan().as(missing).forEachBatch(batch -> rows[0] += batch.rowCount());
            assertThat(rows).containsExactly(5000);
        }
    }
}
