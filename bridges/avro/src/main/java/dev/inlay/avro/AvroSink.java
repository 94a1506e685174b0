package dev.inlay.avro;

import dev.inlay.InvalidValueException;
import dev.inlay.io.OutputFile;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.StructVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** Encodes rows, and leaves the blocks of the container file to Avro's own writer. */
final class AvroSink implements BatchSink {
    private final AvroEncoding encoding;
    private final DataFileWriter<?> container;
    private final RowBytes row = new RowBytes();
    private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(row, null);
    private long rowCount;

    private AvroSink(AvroEncoding encoding, DataFileWriter<?> container) {
        this.encoding = encoding;
        this.container = container;
    }

    static long write(BatchSource source, OutputFile file, CodecFactory codec) throws IOException {
        try (file) {
            AvroEncoding encoding = AvroEncoding.ofRows(source.schema().fields());
            DataFileWriter<?> container = new DataFileWriter<>(new GenericDatumWriter<>());
            container.setCodec(codec).create(encoding.schema(), streamTo(file));
            AvroSink sink = new AvroSink(encoding, container);
            source.forEachBatch(sink);
            // Closing writes the last block, so it must not happen after a failure.
            container.close();
            file.commit();
            return sink.rowCount;
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        StructVector rows = StructVector.of(batch.columns(), batch.rowCount(), null);
        for (int i = 0; i < rows.size(); i++) {
            rowCount++;
            row.reset();
            try {
                encoding.encoder().write(rows, i, encoder);
            } catch (InvalidValueException e) {
                throw e.at("Row " + rowCount);
            }
            encoder.flush();
            container.appendEncoded(row.view());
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
