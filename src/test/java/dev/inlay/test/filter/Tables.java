package dev.inlay.test.filter;

import dev.inlay.reader.Scan;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Writes rows, and tells which of them a scan gives. */
final class Tables {
    private Tables() {}

    /** Each row is a list of values, or a map of them by name. */
    static Batch batch(Schema schema, List<?> rows) {
        BatchBuilder builder = new BatchBuilder(schema);
        for (Object row : rows) {
            if (row instanceof Map<?, ?> byName) {
                builder.appendRow(schema.fields().stream()
                        .map(field -> byName.get(field.name()))
                        .toList());
            } else {
                builder.appendRow((List<?>) row);
            }
        }
        return builder.build();
    }

    static byte[] write(Schema schema, List<?> rows, WriteOptions options) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(file, options).batches(schema)) {
            out.write(batch(schema, rows));
            out.commit();
        }
        return file.toByteArray();
    }

    /** The column {@code id}, sorted. */
    static List<Long> ids(Scan scan) throws IOException {
        List<Long> ids = new ArrayList<>();
        scan.forEachBatch(batch -> Arrays.stream(batch.longs("id").toArray()).forEach(ids::add));
        Collections.sort(ids);
        return ids;
    }
}
