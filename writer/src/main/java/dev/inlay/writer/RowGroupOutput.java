package dev.inlay.writer;

import dev.inlay.concurrent.Workers;
import dev.inlay.io.InputFile;
import dev.inlay.io.OutputFile;
import dev.inlay.metadata.RowGroup;
import dev.inlay.writer.column.EncodedChunk;
import dev.inlay.writer.column.FileLayout;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes finished row groups to the file, one at a time, on another thread while the next is being encoded. */
final class RowGroupOutput {
    private static final long WORTH_A_THREAD = 1 << 20;

    private final FilePlan plan;
    private final OutputFile file;
    private final FileLayout layout;
    private @Nullable Transfer transfer;
    private long size;

    RowGroupOutput(FilePlan plan, OutputFile file) throws IOException {
        this.plan = plan;
        this.file = file;
        this.layout = new FileLayout(file);
        this.size = layout.position();
    }

    /** The file's size once the row groups given so far are written. */
    long size() {
        return size;
    }

    void write(long rows, List<EncodedChunk> chunks, boolean inBackground) throws IOException {
        await();
        long bytes = FileLayout.size(chunks);
        size += bytes;
        if (inBackground && bytes >= WORTH_A_THREAD && plan.workers.threads() > 1 && file.allowsOtherThreads()) {
            Transfer next = new Transfer(rows, chunks);
            transfer = next;
            if (!plan.workers.offer(next)) {
                await();
            }
        } else {
            layout.addRowGroup(rows, chunks, plan.sortOrder);
        }
    }

    void copy(InputFile source, RowGroup group) throws IOException {
        await();
        layout.copyRowGroup(source, group);
        size = layout.position();
    }

    /** Throws what the background write threw, if it has. */
    void check() throws IOException {
        if (transfer != null) {
            Workers.rethrow(transfer.failure);
        }
    }

    /** Finishes the background write, on this thread if no other has started it. */
    void await() throws IOException {
        if (transfer != null) {
            transfer.complete(false);
            check();
            transfer = null;
        }
    }

    void commit() throws IOException {
        await();
        layout.finish(plan.validator.schema(), plan.options.metadata());
        size = layout.position();
        file.commit();
    }

    void abort() throws IOException {
        if (transfer != null) {
            transfer.cancel();
        }
        file.abort();
    }

    /** Whoever takes its lock first does the writing; later takers have thereby waited for it. */
    private final class Transfer implements Runnable {
        private final long rows;
        private @Nullable List<EncodedChunk> chunks;
        private volatile @Nullable Throwable failure;

        Transfer(long rows, List<EncodedChunk> chunks) {
            this.rows = rows;
            this.chunks = chunks;
        }

        @Override
        public void run() {
            complete(true);
        }

        synchronized void complete(boolean sync) {
            List<EncodedChunk> unwritten = chunks;
            chunks = null;
            try {
                if (unwritten != null) {
                    layout.addRowGroup(rows, unwritten, plan.sortOrder);
                    if (sync) {
                        file.sync();
                    }
                }
            } catch (Throwable e) {
                failure = e;
            }
        }

        synchronized void cancel() {
            chunks = null;
        }
    }
}
