package dev.inlay.reader;

import dev.inlay.reader.engine.ScanRun;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * A running scan, for one thread at a time. No batch is empty, and each is valid until the next is taken or the scan
 * ends. Reaching the end, or a failure, releases the scan just as {@link #close()} does.
 */
public final class BatchReader implements Iterable<Batch>, Closeable {
    private final ScanRun run;
    private final Schema schema;

    BatchReader(ScanRun run, Schema schema) {
        this.run = run;
        this.schema = schema;
    }

    /** The fields of every batch. */
    public Schema schema() {
        return schema;
    }

    /**
     * The next batch, or null after the last.
     *
     * @throws UncheckedIOException if storage fails, or the thread is interrupted
     */
    public @Nullable Batch next() {
        try {
            return run.next();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    ScanRun run() {
        return run;
    }

    /** Iterates over the batches that are left. Asking {@code hasNext} already takes the next. */
    @Override
    public Iterator<Batch> iterator() {
        return new Iterator<>() {
            private @Nullable Batch taken;

            @Override
            public boolean hasNext() {
                taken = taken == null ? BatchReader.this.next() : taken;
                return taken != null;
            }

            @Override
            public Batch next() {
                Batch batch = taken == null ? BatchReader.this.next() : taken;
                taken = null;
                if (batch == null) {
                    throw new NoSuchElementException();
                }
                return batch;
            }
        };
    }

    /** What has been read so far, ahead of need too. It is final once the scan has ended or been closed. */
    public ScanReport report() {
        return ScanReport.of(run.counters());
    }

    /** Waits for the other threads to leave the scan, and releases its memory. The file stays open. Any thread may call this to cancel the scan; {@link #next()} then throws. */
    @Override
    public void close() throws IOException {
        run.close();
    }
}
