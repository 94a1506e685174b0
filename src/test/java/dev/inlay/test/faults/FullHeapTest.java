package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.LimitExceededException;
import dev.inlay.io.InputFile;
import dev.inlay.io.OutputFile;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanSplit;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RecordWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A JVM that is out of memory throws one error object again and again, which Java cannot add to itself as suppressed. */
class FullHeapTest {
    private final OutOfMemoryError shared = new OutOfMemoryError("Java heap space");
    private volatile boolean full;

    @Test
    void theCallersErrorSurvivesClosingAFileAndItsScan() throws IOException {
        InputFile input = input();
        assertThatThrownBy(() -> {
                    try (ParquetReader file = ParquetReader.open(input);
                            BatchReader batches = split(file, input).batches()) {
                        batches.next();
                        fillHeap();
                    }
                })
                .isSameAs(shared);
        assertThat(shared.getSuppressed()).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void theCallersErrorSurvivesClosingWriters() {
        assertThatThrownBy(() -> {
                    try (BatchWriter batches = ParquetWriter.to(output()).batches(Row.SCHEMA);
                            RecordWriter<Row> records =
                                    ParquetWriter.to(output()).records(Row.class)) {
                        batches.write(Row.batch(0, 10));
                        records.write(Row.of(0));
                        fillHeap();
                    }
                })
                .isSameAs(shared);
    }

    @Test
    void aScanWhoseCleanupFailsLikeItsReadSaysThatTheHeapIsFull() throws IOException {
        InputFile input = input();
        BatchReader batches = split(ParquetReader.open(input), input).batches();
        full = true;

        assertThatThrownBy(batches::next)
                .isInstanceOf(LimitExceededException.class)
                .hasRootCause(shared);
    }

    @Test
    void aWriterWhoseCleanupFailsLikeItsWriteSaysThatTheHeapIsFull() throws IOException {
        try (RecordWriter<Row> out = ParquetWriter.to(output()).records(Row.class)) {
            out.write(Row.of(0));
            full = true;

            assertThatThrownBy(out::commit)
                    .isInstanceOf(LimitExceededException.class)
                    .hasRootCause(shared);
        }
    }

    private void fillHeap() {
        full = true;
        allocate();
    }

    private void allocate() {
        if (full) {
            throw shared;
        }
    }

    /** Unlike a reader's own scans, that of a split closes its file. */
    private static Scan split(ParquetReader file, InputFile input) throws IOException {
        ScanSplit split = file.scan().splits().get(0);
        return split.scan(name -> input, ReadOptions.defaults().withThreads(1));
    }

    private InputFile input() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Row.write(ParquetWriter.to(bytes), 0, 10_000);
        InputFile stored = InputFile.of(bytes.toByteArray());
        return new InputFile() {
            @Override
            public String name() {
                return "input";
            }

            @Override
            public long length() throws IOException {
                return stored.length();
            }

            @Override
            public void read(long position, byte[] buffer, int offset, int length) throws IOException {
                allocate();
                stored.read(position, buffer, offset, length);
            }

            @Override
            public void close() {
                allocate();
            }
        };
    }

    private OutputFile output() {
        return new OutputFile() {
            @Override
            public String name() {
                return "output";
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                allocate();
            }

            @Override
            public void commit() {}

            @Override
            public void abort() {
                allocate();
            }
        };
    }
}
