package dev.inlay.avro;

import static java.util.Objects.requireNonNull;

import dev.inlay.CorruptFileException;
import dev.inlay.InvalidValueException;
import dev.inlay.ParquetException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.SaveMode;
import dev.inlay.dataset.input.Gunzip;
import dev.inlay.dataset.input.ImportOptions;
import dev.inlay.dataset.input.ImportProgress.Stage;
import dev.inlay.dataset.input.Input;
import dev.inlay.dataset.input.InputPart;
import dev.inlay.dataset.input.PartitionColumns;
import dev.inlay.dataset.rewrite.FooterMerge;
import dev.inlay.dataset.rewrite.FooterSummary;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Avro container files of one schema. */
final class AvroSource implements BatchSource {
    private static final Gunzip GUNZIP = new Gunzip(zipped -> GzipCompressorInputStream.builder()
            .setInputStream(zipped)
            .setDecompressConcatenated(true)
            .get());

    private final Input input;
    private ImportOptions options;

    /** The first file's header, once it is read. A stream's is gone when its rows have been read. */
    private @Nullable AvroColumn first;

    /** The Avro schema of all files, once their headers are read. */
    private @Nullable FooterSummary described;

    AvroSource(Input input, ImportOptions options) {
        this.input = input;
        this.options = options;
    }

    private AvroColumn first() throws IOException {
        if (first == null) {
            first = header(input.parts().get(0));
        }
        return first;
    }

    private Schema stored() throws IOException {
        return first().rowSchema();
    }

    private static AvroColumn header(InputPart part) throws IOException {
        try (InputStream in = part.peek()) {
            return new Container(part.name(), in).column;
        }
    }

    @Override
    public Map<String, @Nullable String> metadata() throws IOException {
        return metadata(schema());
    }

    /** The Avro schema, as parquet-avro keeps it, fitted to columns that were added, dropped or given another type. */
    @Override
    public Map<String, @Nullable String> metadata(Schema written) throws IOException {
        if (described == null) {
            // Files of the same columns may still differ, as in the symbols of an enum.
            Set<org.apache.avro.Schema> writers = new LinkedHashSet<>(List.of(first().avro));
            for (InputPart part : input.parts().subList(1, input.parts().size())) {
                AvroColumn column = header(part);
                checkSchema(part, column);
                writers.add(column.avro);
            }
            Schema columns = AvroColumn.of(first().avro).rowSchema();
            described = new FooterSummary(
                    input.parts().get(0).name(), columns, StoredSchemas.entry(columns, List.copyOf(writers)), 0);
        }
        return FooterMerge.of(List.of(described), described.schema(), false).keyValues(written);
    }

    private void checkSchema(InputPart part, AvroColumn column) throws IOException {
        if (!column.rowSchema().equals(stored())) {
            throw new SchemaException(part.name() + " has another schema than "
                    + input.parts().get(0).name() + "; convert them one by one into a folder, with "
                    + options.hint("mode", null, SaveMode.APPEND));
        }
    }

    @Override
    public Schema schema() throws IOException {
        return new PartitionColumns(input, stored(), options).schema();
    }

    @Override
    public void forEachBatch(BatchSink sink) throws IOException {
        Schema schema = stored();
        PartitionColumns partitions = new PartitionColumns(input, schema, options);
        BatchBuilder rows = new BatchBuilder(schema);
        input.read(Stage.CONVERTING, options, (part, bytes) -> {
            Container file = new Container(part.name(), bytes);
            checkSchema(part, file.column);
            BatchSink out = partitions.addTo(part, sink);
            while (file.fill(rows)) {
                out.accept(rows.build());
                rows.clear();
            }
            return true;
        });
    }

    @Override
    public List<String> notes() {
        return input.notes();
    }

    /** The types of partition columns are inferred from the folders' names. */
    @Override
    public boolean infersTypes() {
        return true;
    }

    @Override
    public void preferTypes(Map<String, Type> types) {
        options = options.withPreferredTypes(types);
    }

    private static ParquetException unreadable(String place, Exception e) throws InterruptedIOException {
        if (e instanceof InterruptedIOException interrupted) {
            throw interrupted;
        }
        boolean damaged = e.getMessage() == null || e instanceof IndexOutOfBoundsException;
        String message = place + " cannot be read as Avro: " + (damaged ? "it is damaged" : e.getMessage());
        return e instanceof SchemaException ? new SchemaException(message, e) : new CorruptFileException(message, e);
    }

    /** One open file. Avro's library takes one that is cut short for one that has ended, so the end is checked here. */
    private static final class Container {
        private final String name;
        private final Tail tail;
        private final byte[] marker;
        private final DataFileStream<?> file;
        private final AvroColumn column;
        private final AvroDecoding decoding;
        private @Nullable BinaryDecoder block;
        private long leftInBlock;
        private long row;

        Container(String name, InputStream in) throws IOException {
            this.name = name;
            try {
                tail = new Tail(GUNZIP.ifZipped(in, name));
                BufferedInputStream buffered = new BufferedInputStream(tail);
                marker = peekMarker(buffered);
                file = new DataFileStream<>(buffered, new GenericDatumReader<>());
                column = AvroColumn.ofImport(asRecord(file.getSchema()));
                decoding = new AvroDecoding(column);
            } catch (IOException | AvroRuntimeException | SchemaException e) {
                throw unreadable(name, e);
            }
        }

        /** A record of one field is encoded just as that field's value is. */
        private static org.apache.avro.Schema asRecord(org.apache.avro.Schema schema) {
            return schema.getType() == org.apache.avro.Schema.Type.RECORD
                    ? schema
                    : SchemaBuilder.record("dev.inlay.avro.Row")
                            .fields()
                            .name("value")
                            .type(schema)
                            .noDefault()
                            .endRecord();
        }

        /** The marker that ends the header and every block. */
        private static byte[] peekMarker(BufferedInputStream in) throws IOException {
            in.mark(Integer.MAX_VALUE);
            Decoder header = DecoderFactory.get().directBinaryDecoder(in, null);
            header.skipFixed(DataFileConstants.MAGIC.length);
            for (long left = header.readMapStart(); left > 0; left = left > 1 ? left - 1 : header.mapNext()) {
                header.skipString();
                header.skipBytes();
            }
            byte[] marker = new byte[DataFileConstants.SYNC_SIZE];
            header.readFixed(marker);
            in.reset();
            in.mark(0);
            return marker;
        }

        /** Adds rows until the batch is full, and returns false if there were none left. */
        @SuppressWarnings("ByteBufferBackingArray") // Avro's codecs return buffers on the heap.
        boolean fill(BatchBuilder rows) throws IOException {
            try {
                while (!rows.isFull()) {
                    if (leftInBlock > 0) {
                        decoding.readRow(requireNonNull(block), rows);
                        leftInBlock--;
                        row++;
                    } else if (block != null && !block.isEnd()) {
                        throw new IOException("a block has more bytes than its rows take");
                    } else if (file.hasNext()) {
                        leftInBlock = file.getBlockCount();
                        ByteBuffer bytes = file.nextBlock();
                        block = DecoderFactory.get()
                                .binaryDecoder(
                                        bytes.array(),
                                        bytes.arrayOffset() + bytes.position(),
                                        bytes.remaining(),
                                        block);
                    } else if (tail.ended && Arrays.equals(tail.last, marker)) {
                        break;
                    } else {
                        throw new IOException("it is cut short");
                    }
                }
                return rows.rowCount() > 0;
            } catch (IOException
                    | AvroRuntimeException
                    | InvalidValueException
                    | IndexOutOfBoundsException
                    | ArithmeticException
                    | UnsupportedOperationException e) {
                throw unreadable(name + ", row " + (row + 1) + ",", e);
            }
        }
    }

    /** Remembers the last bytes that were read. */
    private static final class Tail extends FilterInputStream {
        final byte[] last = new byte[DataFileConstants.SYNC_SIZE];
        boolean ended;

        Tail(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            ended = count < 0;
            int fresh = Math.min(Math.max(count, 0), last.length);
            if (fresh > 0) {
                System.arraycopy(last, fresh, last, 0, last.length - fresh);
                System.arraycopy(into, offset + count - fresh, last, last.length - fresh, fresh);
            }
            return count;
        }
    }
}
