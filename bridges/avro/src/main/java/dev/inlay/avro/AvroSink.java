package dev.inlay.avro;

import dev.inlay.InvalidValueException;
import dev.inlay.io.OutputFile;
import dev.inlay.record.RecordMapper;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.StructVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** Encodes rows, and leaves the blocks of the container file to Avro's own writer. */
final class AvroSink {
    /** Few enough records at a time that they are still in the cache when they are encoded. */
    private static final int RECORDS_AT_ONCE = 256;

    private final DataFileWriter<GenericRecord> container = new DataFileWriter<>(new GenericDatumWriter<>());
    private final Schema schema;
    private final BatchSink rows;
    private final RowBytes row = new RowBytes();
    private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(row, null);
    private long rowCount;

    /** Rows that came from Avro get their schema back, by way of Avro's objects. Others are encoded from the vectors. */
    private AvroSink(dev.inlay.schema.Schema columns, List<Schema> writers) {
        if (writers.isEmpty()) {
            AvroEncoding encoding = AvroEncoding.ofRows(columns.fields());
            schema = encoding.schema();
            rows = batch -> appendVectors(encoding, batch);
        } else {
            schema = StoredSchemas.of(columns, writers);
            RecordMapper<GenericRecord> mapper = AvroBinding.<GenericRecord>ofAll(schema, DatumClasses.GENERIC, columns)
                    .mapper(columns);
            rows = batch -> appendRecords(mapper, batch);
        }
    }

    static long write(BatchSource source, OutputFile file, CodecFactory codec) throws IOException {
        try (file) {
            AvroSink sink = new AvroSink(source.schema(), StoredSchemas.read(source));
            sink.container.setCodec(codec).create(sink.schema, streamTo(file));
            source.forEachBatch(sink::accept);
            // Closing writes the last block, so it must not happen after a failure.
            sink.container.close();
            file.commit();
            return sink.rowCount;
        }
    }

    private void accept(Batch batch) throws IOException {
        rows.accept(batch);
        rowCount += batch.rowCount();
    }

    private void appendVectors(AvroEncoding encoding, Batch batch) throws IOException {
        StructVector vector = StructVector.of(batch.columns(), batch.rowCount(), null);
        for (int i = 0; i < vector.size(); i++) {
            row.reset();
            try {
                encoding.encoder().write(vector, i, encoder);
            } catch (InvalidValueException e) {
                throw e.at("Row " + (rowCount + i + 1));
            }
            encoder.flush();
            container.appendEncoded(row.view());
        }
    }

    private void appendRecords(RecordMapper<GenericRecord> mapper, Batch batch) throws IOException {
        for (int from = 0; from < batch.rowCount(); from += RECORDS_AT_ONCE) {
            int to = Math.min(batch.rowCount(), from + RECORDS_AT_ONCE);
            for (GenericRecord record : mapper.map(batch, from, to, rowCount + 1)) {
                container.append(record);
            }
        }
    }

    private static OutputStream streamTo(OutputFile file) {
        return new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                file.write(bytes, offset, length);
            }
        };
    }

    private static final class RowBytes extends ByteArrayOutputStream {
        ByteBuffer view() {
            return ByteBuffer.wrap(buf, 0, count);
        }
    }
}
