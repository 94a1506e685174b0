package dev.inlay.jdbc;

import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Lists of plain values as a source, and back. */
final class Rows {
    private Rows() {}

    static BatchSource of(Schema schema, List<List<Object>> rows) {
        return new BatchSource() {
            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public void forEachBatch(BatchSink sink) throws IOException {
                BatchBuilder batch = new BatchBuilder(schema);
                rows.forEach(batch::appendRow);
                sink.accept(batch.build());
            }
        };
    }

    static List<List<Object>> all(BatchSource source) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        source.forEachBatch(batch -> {
            for (int row = 0; row < batch.rowCount(); row++) {
                rows.add(new ArrayList<>(Values.row(batch, row).values()));
            }
        });
        return rows;
    }

    /** The values of the first column. */
    static List<Object> column(BatchSource source) throws IOException {
        return all(source).stream().map(row -> row.get(0)).toList();
    }

    /** The same with bytes that are equal by their contents. */
    static Object comparable(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Rows::comparable).toList();
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }
}
