package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.reader.column.PagePool;
import dev.inlay.reader.pipeline.Pipeline;
import dev.inlay.reader.predicate.RowRanges;
import dev.inlay.reader.source.ScanSource;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One execution of a query: the consumer's end of the pipeline, and the memory that its tasks share. */
public final class ScanRun implements Closeable {
    /** A batch, and the memory to reuse once the consumer has moved on. */
    record Output(Batch batch, BatchMemory memory) {}

    /** A scan with a limit takes this many steps before it reads ahead, since it may end at any moment. */
    private static final int STEPS_BEFORE_READING_AHEAD = 16;

    final Query query;
    final Settings settings;
    final Schema schema;
    final MemoryBudget.Account memory;
    final PagePool pages;
    final ScanSource.Listing listing;

    private final Counters counters = new Counters();
    private final List<FileTask> files;
    private final Pipeline<Output> pipeline;
    private final ArrayDeque<BatchMemory> spareMemory = new ArrayDeque<>();
    private final ArrayDeque<Window> spareWindows = new ArrayDeque<>();
    private volatile @Nullable Projection lastProjection;

    /** While this is above 0 nothing runs ahead, so tasks meet the rows in order. */
    private long toSkip;

    private volatile long wanted;
    private int stepsInOrder;
    private volatile boolean readsAhead;
    private @Nullable Loan loan;
    private State state = State.RUNNING;

    private enum State {
        RUNNING,
        EXHAUSTED,
        CLOSED
    }

    private static final class Loan implements BooleanSupplier {
        final BatchMemory memory;
        boolean open = true;

        Loan(BatchMemory memory) {
            this.memory = memory;
        }

        @Override
        public boolean getAsBoolean() {
            return open;
        }
    }

    public ScanRun(Query query) throws IOException {
        this.query = query;
        this.settings = query.settings;
        this.schema = query.selected();
        this.toSkip = query.offset();
        this.wanted = query.limit();
        this.stepsInOrder = wanted == Long.MAX_VALUE ? 0 : STEPS_BEFORE_READING_AHEAD;
        this.listing = query.list();
        this.memory = settings.budget.open();
        this.pages = new PagePool(memory);
        this.files = new ArrayList<>(listing.files().size());
        for (SourceFile file : listing.files()) {
            files.add(new FileTask(this, file, files.size()));
        }
        this.pipeline = new Pipeline<>(files, settings.workers, settings.budget);
    }

    public Counters counters() {
        return counters;
    }

    /** The next batch, or null at the end. After a failure the run is closed, so that it cannot seem to have ended. */
    public @Nullable Batch next() throws IOException {
        if (state == State.CLOSED) {
            throw new IllegalStateException("The scan has been closed, or has failed");
        }
        endLoan();
        try {
            while (state == State.RUNNING && wanted > 0 && !pipeline.isDrained()) {
                if (!readsAhead && toSkip == 0 && stepsInOrder-- <= 0) {
                    readsAhead = true;
                    pipeline.allowLookAhead();
                }
                Output output = pipeline.poll();
                if (output != null) {
                    return lend(output);
                }
            }
        } catch (Throwable failure) {
            try (ScanRun failed = this) {
                throw failure;
            }
        }
        release(State.EXHAUSTED);
        return null;
    }

    private Batch lend(Output output) {
        Batch batch = output.batch();
        long left = wanted;
        batch = batch.rowCount() > left ? batch.head((int) left) : batch;
        if (query.limit() != Long.MAX_VALUE) {
            wanted = left - batch.rowCount();
        }
        counters.rows.addAndGet(batch.rowCount());
        loan = new Loan(output.memory());
        return batch.validWhile(loan);
    }

    private void endLoan() {
        if (loan != null) {
            loan.open = false;
            give(loan.memory);
            loan = null;
        }
    }

    /** Uses up as much of the offset as {@code rows} matching rows cover, and returns how much that is. */
    long skip(long rows) {
        long skipped = Math.min(rows, toSkip);
        if (skipped > 0) {
            toSkip -= skipped;
        }
        return skipped;
    }

    /** Skips {@code rows} matching rows if the offset covers them all. */
    boolean skipAll(long rows) {
        return rows <= toSkip && skip(rows) == rows;
    }

    /** No batch needs more rows than this, which is at least 1. */
    long wanted() {
        return Math.max(1, wanted);
    }

    boolean readsAhead() {
        return readsAhead;
    }

    /** Whether the offset is used up and there is no limit. */
    boolean readsToTheEnd() {
        return readsAhead && query.limit() == Long.MAX_VALUE;
    }

    /** Which of the next matching rows the offset and the limit leave. Only while nothing {@link #readsAhead}. */
    RowRanges rowsStillWanted() {
        return RowRanges.of(toSkip, toSkip + Math.min(wanted, Long.MAX_VALUE - toSkip));
    }

    List<FileTask> filesAfter(int position, int count) {
        return files.subList(position + 1, Math.min(files.size(), position + 1 + count));
    }

    Projection projection(FileMetadata file, Set<String> constants) {
        Projection projection = lastProjection;
        if (projection == null || !projection.fits(file, constants)) {
            projection = new Projection(query, file, constants);
            lastProjection = projection;
        }
        return projection;
    }

    BatchMemory takeMemory() {
        synchronized (spareMemory) {
            return spareMemory.isEmpty() ? new BatchMemory(memory) : spareMemory.pop();
        }
    }

    void give(BatchMemory spent) {
        spent.rewind();
        synchronized (spareMemory) {
            spareMemory.push(spent);
        }
    }

    Window takeWindow() {
        synchronized (spareWindows) {
            return spareWindows.isEmpty() ? new Window(memory) : spareWindows.pop();
        }
    }

    void give(Window spent) {
        spent.filterMemory.rewind();
        synchronized (spareWindows) {
            spareWindows.push(spent);
        }
    }

    @Override
    public void close() throws IOException {
        release(State.CLOSED);
    }

    private void release(State next) throws IOException {
        if (state == State.RUNNING) {
            state = next;
            endLoan();
            try (memory) {
                pipeline.close();
            } finally {
                spareMemory.clear();
                spareWindows.clear();
                pages.clear();
            }
        }
    }
}
