package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** The events as Avro with ZSTD 3, read straight from Avro's decoder with no record made. */
public final class AvroEvents implements DatumReader<AvroEvents> {
    /** Blocks larger than the default compress better and are read faster. */
    private static final int BLOCK_BYTES = 1 << 20;

    private final byte[] category;
    private final long first;
    private final long last;
    private final Utf8 text = new Utf8();
    private long rows;
    private double sum;

    private AvroEvents(EventQuery query) {
        category = query.categoryBytes();
        first = query.first().toEpochDay();
        last = query.last().toEpochDay();
    }

    public static void write(Table events, Path file) throws IOException {
        Schema schema = SchemaBuilder.record("Event")
                .fields()
                .requiredLong("id")
                .requiredDouble("score")
                .name("event_date")
                .type(LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT)))
                .noDefault()
                .requiredString("category")
                .endRecord();
        GenericData.Record event = new GenericData.Record(schema);
        try (DataFileWriter<GenericData.Record> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
            out.setCodec(CodecFactory.zstandardCodec(3))
                    .setSyncInterval(BLOCK_BYTES)
                    .create(schema, file.toFile());
            for (Batch batch : events) {
                for (int i = 0; i < batch.rowCount(); i++) {
                    event.put(0, batch.longs(0).get(i));
                    event.put(1, batch.doubles(1).get(i));
                    event.put(2, batch.ints(2).get(i));
                    event.put(3, batch.binaries(3).string(i));
                    out.append(event);
                }
            }
        }
    }

    public static Checksum read(Path file, EventQuery query) throws IOException {
        AvroEvents events = new AvroEvents(query);
        try (DataFileReader<AvroEvents> reader = new DataFileReader<>(file.toFile(), events)) {
            while (reader.hasNext()) {
                reader.next(events);
            }
        }
        return new Checksum(events.rows, 0, events.sum);
    }

    @Override
    public void setSchema(Schema schema) {}

    @Override
    public AvroEvents read(@Nullable AvroEvents reuse, Decoder in) throws IOException {
        in.readLong();
        double score = in.readDouble();
        int day = in.readInt();
        if (day < first || day > last) {
            in.skipString();
            return this;
        }
        in.readString(text);
        if (Arrays.equals(text.getBytes(), 0, text.getByteLength(), category, 0, category.length)) {
            rows++;
            sum += score;
        }
        return this;
    }
}
