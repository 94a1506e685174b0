package dev.inlay.dataset.sink;

import dev.inlay.dataset.commit.StoredOffsets;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.BatchWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/**
 * The work of a sink's own thread, which does all its I/O. So a commit can be due while nobody writes, and a caller's
 * interrupt cannot close a file that holds the rows of others.
 */
public final class SinkLoop implements Runnable {
    /** One write after another to the same dataset. Closing it discards the write that is open. */
    public interface Output extends Closeable {
        /** The open write, which this begins if there is none. */
        BatchWriter writer() throws IOException;

        /** Commits the open write together with these offsets. */
        void commit(List<StoredOffsets.Change> offsets) throws IOException;
    }

    /** The rows and the offsets of one instant. */
    private record Checkpoint(SinkQueue.Backlog rows, List<StoredOffsets.Change> offsets) {}

    private final Stripes<?> stripes;
    private final SinkQueue queue;
    private final Collection<SourceOffsets> sources;
    private final Output output;
    private final long maxBytes;

    /** The last estimate of the open write, plus the rows since then at their size in memory; 0 if it has no rows. */
    private long mostBytes;

    /** @param sources a thread-safe view, to which more may be added */
    public SinkLoop(
            Stripes<?> stripes, SinkQueue queue, Collection<SourceOffsets> sources, Output output, long maxBytes) {
        this.stripes = stripes;
        this.queue = queue;
        this.sources = sources;
        this.output = output;
        this.maxBytes = maxBytes;
    }

    @Override
    public void run() {
        try (output) {
            try {
                do {
                    writeUntilDue();
                } while (commit());
            } catch (Throwable e) {
                // Callers hear of it at once, since discarding the write may take long on a storage that fails.
                queue.fail(e);
            }
        } catch (Throwable e) {
            queue.fail(e);
        } finally {
            queue.end();
        }
    }

    private void writeUntilDue() throws IOException, InterruptedException {
        for (BatchBuilder rows = queue.take(); rows != null; rows = queue.take()) {
            write(rows);
            // An estimate encodes rows on trial, so none is made while they would fit even as they are.
            if (mostBytes >= maxBytes) {
                mostBytes = Math.max(1, output.writer().estimatedBytes());
                if (mostBytes >= maxBytes) {
                    return;
                }
            }
        }
    }

    private void write(BatchBuilder rows) throws IOException {
        output.writer().write(rows.build());
        mostBytes += Math.max(1, rows.byteCount());
        queue.recycle(rows);
    }

    /** Returns whether the sink goes on. */
    private boolean commit() throws IOException {
        Checkpoint due = stripes.whileEmpty(() -> new Checkpoint(
                queue.beginCommit(),
                sources.stream()
                        .map(SourceOffsets::nextChange)
                        .filter(Objects::nonNull)
                        .toList()));
        if (queue.isDiscarded()) {
            return false;
        }
        for (BatchBuilder rows : due.rows.batches()) {
            write(rows);
        }
        if (mostBytes > 0 || !due.offsets.isEmpty()) {
            output.commit(due.offsets);
            mostBytes = 0;
        }
        queue.endCommit(due.rows);
        return !due.rows.last();
    }
}
