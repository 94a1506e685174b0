package dev.inlay.test.scan;

import dev.inlay.reader.BatchReader;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Values;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Small files whose every row can be computed from its number. */
final class Tables {
    static final Schema VISITS = Schema.of(
            Field.required("id", Type.int64()),
            Field.optional("city", Type.string()),
            Field.required("token", Type.string()),
            Field.optional("score", Type.float64()),
            Field.optional(
                    "stops",
                    Type.list(Type.struct(
                            Field.required("minute", Type.int32()), Field.optional("gate", Type.string())))));

    private Tables() {}

    /** Ids ascend in steps of 2; cities are every other of ten; tokens and scores are random. */
    static Map<String, Object> visit(int row) {
        Random random = new Random(row * 0x9E3779B97F4A7C15L);
        Map<String, Object> visit = new LinkedHashMap<>();
        visit.put("id", 2L * row);
        visit.put("city", row % 11 == 0 ? null : "city" + 2 * random.nextInt(5));
        visit.put("token", Long.toHexString(random.nextLong()));
        visit.put("score", row % 7 == 0 ? null : random.nextDouble());
        List<Object> stops = new ArrayList<>();
        for (int i = random.nextInt(4); i > 0; i--) {
            Map<String, Object> stop = new LinkedHashMap<>();
            stop.put("minute", random.nextInt(60));
            stop.put("gate", i == 2 ? null : "G" + i);
            stops.add(i == 3 ? null : stop);
        }
        visit.put("stops", row % 13 == 0 ? null : stops);
        return visit;
    }

    static List<Map<String, Object>> visits(int from, int to) {
        return IntStream.range(from, to).mapToObj(Tables::visit).toList();
    }

    static byte[] write(Schema schema, int rows, IntFunction<Map<String, Object>> row, WriteOptions options) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (RowWriter writer = ParquetWriter.to(bytes, options).rows(schema)) {
            for (int i = 0; i < rows; i++) {
                writer.write(row.apply(i));
            }
            writer.commit();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static List<Map<String, Object>> rows(Scan scan) throws IOException {
        List<Map<String, Object>> rows = new ArrayList<>();
        try (BatchReader batches = scan.batches()) {
            for (Batch batch : batches) {
                for (int i = 0; i < batch.rowCount(); i++) {
                    rows.add(Values.row(batch, i));
                }
            }
        }
        return rows;
    }
}
