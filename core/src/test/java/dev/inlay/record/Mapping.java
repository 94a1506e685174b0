package dev.inlay.record;

import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Records to batches and back, without a file between. */
final class Mapping {
    private Mapping() {}

    static <T> Batch batchOf(Class<T> type, List<T> records) {
        return batchOf(RecordType.of(type), records);
    }

    static <T> List<T> roundTrip(Class<T> type, List<T> objects) {
        return roundTrip(RecordType.of(type), objects);
    }

    static <T> List<T> roundTrip(RecordType<T> type, List<T> objects) {
        return read(batchOf(type, objects), type);
    }

    static <T> Batch batchOf(RecordType<T> mapping, List<T> records) {
        BatchBuilder builder = new BatchBuilder(mapping.schema());
        records.forEach(record -> mapping.append(record, builder));
        return builder.build();
    }

    /** A batch of one optional column named {@code x}. */
    static Batch column(Type type, Object... values) {
        BatchBuilder builder = new BatchBuilder(Schema.of(Field.optional("x", type)));
        for (Object value : values) {
            builder.appendRow(Collections.singletonList(value));
        }
        return builder.build();
    }

    /** Maps a few rows at a time, so that runs begin inside vectors and inside words of their bitmaps. */
    static <T> List<T> read(Batch batch, Class<T> type) {
        return read(batch, RecordType.of(type));
    }

    static <T> List<T> read(Batch batch, RecordType<T> type) {
        RecordMapper<T> mapper = type.mapper(batch.schema());
        List<T> records = new ArrayList<>();
        for (int from = 0; from < batch.rowCount(); from += 7) {
            records.addAll(mapper.map(batch, from, Math.min(batch.rowCount(), from + 7), 0));
        }
        return records;
    }
}
