package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.JobQueue;
import dev.inlay.concurrent.SelfSuppression;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.reader.column.PageLoader;
import dev.inlay.reader.column.PagePool;
import dev.inlay.reader.pipeline.Pipeline;
import dev.inlay.reader.predicate.RowRanges;
import dev.inlay.reader.source.ScanSource;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One execution of a query: the consumer's end of the pipeline, and the memory that its tasks share. */
public final class ScanRun implements Closeable, PageLoader.Stop {
    /** A batch, and the memory to reuse once the consumer has moved on. */
    record Output(Batch batch, BatchMemory memory) {}

    /** A scan with a limit takes this many steps before it reads ahead, since it may end at any moment. */
    private static final int STEPS_BEFORE_READING_AHEAD = 16;

    /** Levels, null slots and room to grow let a batch that was judged right take this many times its estimate. */
    static final int BATCH_SLACK = 3;

    final Query query;
    final Settings settings;
    final Schema schema;
    final MemoryBudget.Account memory;
    final PagePool pages;
    final ScanSource.Listing listing;

    private final SelfSuppression selfSuppression = new SelfSuppression();
    private final Counters counters = new Counters();
    private final JobQueue.Job job;
    private final List<FileTask> files;
    private final Pipeline<Output> pipeline;
    private final ArrayDeque<BatchMemory> spareMemory = new ArrayDeque<>();
    private final ArrayDeque<Workspace> spareWindows = new ArrayDeque<>();
    private final long batchCap;
    private volatile @Nullable Projection lastProjection;

    /** While this is above 0 nothing runs ahead, so tasks meet the rows in order. */
    private long toSkip;

    private volatile long wanted;
    private int stepsInOrder;
    private volatile boolean readsAhead;
    private boolean counting;
    private volatile @Nullable Loan loan;
    private volatile Thread consumer = Thread.currentThread();
    private volatile State state = State.RUNNING;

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
        this.job = JobQueue.SHARED.openScan(memory);
        this.pages = new PagePool(memory);
        this.batchCap = BATCH_SLACK * BatchSizing.batchBytes(settings);
        this.files = new ArrayList<>(listing.files().size());
        for (SourceFile file : listing.files()) {
            files.add(new FileTask(this, file, files.size()));
        }
        this.pipeline = new Pipeline<>(files, settings.workers, settings.budget);
    }

    /** How many rows the query returns. */
    public static long count(Query query) throws IOException {
        try (ScanRun run = new ScanRun(query.select(List.of()))) {
            run.counting = true;
            while (run.next() != null) {
                // Lending a batch counts its rows.
            }
            return run.counters.rows.get();
        }
    }

    /** Whether matching rows need no batch, nor any order, and may just be added to the {@link #counters()}. */
    boolean onlyAddsUp() {
        return counting && query.limit() == Long.MAX_VALUE;
    }

    public Counters counters() {
        return counters;
    }

    /** The next batch, or null at the end. After a failure the run is closed, so that it cannot seem to have ended. */
    public @Nullable Batch next() throws IOException {
        checkNotClosed();
        endLoan();
        consumer = Thread.currentThread();
        try {
            while (state == State.RUNNING && wanted > 0 && !pipeline.isDrained()) {
                check();
                job.step();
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
                if (SelfSuppression.undo(failure) instanceof OutOfMemoryError full) {
                    close();
                    throw settings.budget.exhausted(full);
                }
                throw failure;
            }
        }
        release(State.EXHAUSTED);
        checkNotClosed(); // Another thread may have closed it meanwhile.
        return null;
    }

    /** Ends a step early, on any thread, once the run is over or its consumer has been interrupted. */
    @Override
    public void check() throws InterruptedIOException {
        if (state != State.RUNNING) {
            throw closed();
        } else if (Thread.currentThread().equals(consumer) && consumer.isInterrupted()) {
            throw new InterruptedIOException("The scan was interrupted");
        }
    }

    /** Sees to it that the heap has room for a file's pages. False if that takes a wait, which only the consumer may do. */
    boolean takeTurn(WorkingSet pages) throws InterruptedIOException {
        if (job.hasTurnFor(pages.likely())) {
            return true;
        } else if (!Thread.currentThread().equals(consumer)) {
            return false;
        }
        job.awaitTurn(readsToTheEnd() ? pages.least() : 0, pages.likely());
        check();
        return true;
    }

    private static IllegalStateException closed() {
        return new IllegalStateException("The scan has been closed, or has failed");
    }

    private void checkNotClosed() {
        if (state == State.CLOSED) {
            throw closed();
        }
    }

    private Batch lend(Output output) {
        Batch batch = output.batch();
        long left = wanted;
        batch = batch.rowCount() > left ? batch.head((int) left) : batch;
        if (query.limit() != Long.MAX_VALUE) {
            wanted = left - batch.rowCount();
        }
        counters.rows.addAndGet(batch.rowCount());
        Loan lent = new Loan(output.memory());
        loan = lent;
        return batch.validWhile(lent);
    }

    private void endLoan() {
        Loan ended = loan;
        if (ended != null) {
            ended.open = false;
            loan = null;
            give(ended.memory);
        }
    }

    /** How many of {@code rows} matching rows the offset covers. */
    long skippable(long rows) {
        return Math.min(rows, toSkip);
    }

    /** Uses up as much of the offset as {@code rows} matching rows cover, and returns how much that is. */
    long skip(long rows) {
        long skipped = skippable(rows);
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

    BatchMemory takeMemory(int rows) {
        BatchMemory taken;
        synchronized (spareMemory) {
            taken = spareMemory.isEmpty() ? new BatchMemory(memory.part()) : spareMemory.pop();
        }
        cap(taken, rows);
        return taken;
    }

    void give(BatchMemory spent) {
        if (recycle(spent)) {
            synchronized (spareMemory) {
                spareMemory.push(spent);
            }
        }
    }

    Workspace takeWindow(int rows) {
        Workspace taken;
        synchronized (spareWindows) {
            taken = spareWindows.isEmpty() ? new Workspace(memory.part()) : spareWindows.pop();
        }
        cap(taken.filterMemory, rows);
        return taken;
    }

    void give(Workspace spent) {
        if (recycle(spent.filterMemory)) {
            synchronized (spareWindows) {
                spareWindows.push(spent);
            }
        }
    }

    /** Only a single row, which cannot be divided, may take any part of the budget. */
    private void cap(BatchMemory buffers, int rows) {
        buffers.account.capAt(rows > 1 ? batchCap : Long.MAX_VALUE);
    }

    /** Whether the buffers are fit for another batch. Those that grew for one huge row are given up. */
    private boolean recycle(BatchMemory spent) {
        if (spent.account.held() > batchCap) {
            spent.discard();
            return false;
        }
        spent.rewind();
        return true;
    }

    @Override
    public void close() throws IOException {
        try {
            release(State.CLOSED);
        } catch (Throwable e) {
            selfSuppression.rethrowFromClose(e);
        }
    }

    /** Any thread may call this. The consumer may then still be in its batch, whose memory is therefore not reused. */
    private synchronized void release(State next) throws IOException {
        if (state == State.RUNNING) {
            state = next;
            Loan last = loan;
            loan = null;
            if (last != null) {
                last.open = false;
            }
            try (memory;
                    pipeline) {
                job.close(); // First, since the pipeline waits for a consumer that may be waiting for its turn.
            } finally {
                synchronized (spareMemory) {
                    spareMemory.clear();
                }
                synchronized (spareWindows) {
                    spareWindows.clear();
                }
                pages.clear();
            }
        }
    }
}
