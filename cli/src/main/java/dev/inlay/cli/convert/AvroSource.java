package dev.inlay.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchBuilder;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Avro container files of one schema. */
final class AvroSource implements Source {
    private final List<Input> inputs;
    private final Shell shell;
    private final Schema schema;

    AvroSource(List<Input> inputs, Shell shell) throws IOException {
        this.inputs = inputs;
        this.shell = shell;
        Input first = inputs.get(0);
        try (InputStream in = first.preview(null);
                DataFileStream<?> file = new DataFileStream<>(in, new GenericDatumReader<>())) {
            schema = new AvroColumn(file.getSchema()).rowSchema();
        } catch (IOException | AvroRuntimeException | SchemaException e) {
            throw unreadable(first.name(), e);
        }
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public void writeTo(Sink sink) throws IOException {
        BatchBuilder rows = new BatchBuilder(schema);
        try (Progress progress = Input.progress(shell, "Converting", inputs)) {
            for (Input input : inputs) {
                sink.begin(input);
                try (InputStream in = input.open(progress)) {
                    Container file = new Container(input.name(), in);
                    while (file.fill(rows)) {
                        sink.write(rows.build());
                        rows.clear();
                    }
                }
            }
        }
    }

    private static CommandException unreadable(String place, Exception e) {
        boolean damaged = e.getMessage() == null || e instanceof IndexOutOfBoundsException;
        return new CommandException(
                place + " cannot be read as Avro: " + (damaged ? "it is damaged" : e.getMessage()), e);
    }

    /** One open file. Avro's library takes one that is cut short for one that has ended, so the end is checked here. */
    private final class Container {
        private final String name;
        private final Tail tail;
        private final byte[] marker;
        private final DataFileStream<?> file;
        private final AvroColumn column;
        private @Nullable BinaryDecoder block;
        private long leftInBlock;
        private long row;

        Container(String name, InputStream in) {
            this.name = name;
            tail = new Tail(in);
            try {
                BufferedInputStream buffered = new BufferedInputStream(tail);
                marker = peekMarker(buffered);
                file = new DataFileStream<>(buffered, new GenericDatumReader<>());
                column = new AvroColumn(file.getSchema());
            } catch (IOException | AvroRuntimeException | SchemaException e) {
                throw unreadable(name, e);
            }
            if (!column.rowSchema().equals(schema)) {
                throw new CommandException(name + " has another schema than "
                        + inputs.get(0).name() + "; convert them one by one into a folder, with --mode append");
            }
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
        boolean fill(BatchBuilder rows) {
            try {
                while (!rows.isFull()) {
                    if (leftInBlock > 0) {
                        column.readRow(requireNonNull(block), rows);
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
