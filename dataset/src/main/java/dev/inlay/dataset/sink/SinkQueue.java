package dev.inlay.dataset.sink;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.vector.BatchBuilder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a sink's callers meet its own thread: the batches that wait, when a commit is due, and how the sink ended. It has
 * no monitor, since virtual threads that waited on one could keep the holder of a stripe from running.
 */
public final class SinkQueue {
    /** A short queue keeps rows in the caches, and lets few arrive after a commit's size is reached. */
    private static final int USUAL_BATCHES = 8;

    /**
     * All that the next commit must hold.
     *
     * @param requests how many calls had asked for a commit
     * @param last whether the sink was being closed
     */
    record Backlog(List<BatchBuilder> batches, long requests, boolean last) {}

    private final String name;
    private final long batchBytes;
    private final long maxAgeNanos;
    private final long bytesDuringCommit;
    private final MemoryBudget.Account memory;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition work = lock.newCondition();
    private final Condition progress = lock.newCondition();
    private final Deque<BatchBuilder> full = new ArrayDeque<>();
    private final Deque<BatchBuilder> spare = new ArrayDeque<>();

    private boolean committing;
    private long oldestAt;
    private long requests;
    private long served;
    private boolean ended;

    // Every write reads these, without the lock.
    private volatile boolean open = true;
    private volatile boolean crowded;
    private volatile boolean dirty;
    private volatile boolean aborted;
    private volatile @Nullable Throwable failure;

    public SinkQueue(String name, long batchBytes, long maxBytes, long maxAgeNanos, MemoryBudget budget) {
        this.name = name;
        this.batchBytes = batchBytes;
        this.maxAgeNanos = maxAgeNanos;
        this.bytesDuringCommit = Math.min(MemoryPolicy.SINK_BACKLOG.bytes(budget), maxBytes / 4);
        this.memory = budget.openIdle();
    }

    private void locked(Runnable step) {
        lock.lock();
        try {
            step.run();
        } finally {
            lock.unlock();
        }
    }

    /** Throws unless the sink takes rows. */
    void checkOpen() throws IOException {
        if (!open) {
            checkFailure();
            throw new IllegalStateException("The sink of " + name + " is already closed or aborted");
        }
    }

    /** Each call gets an exception of its own, since one that {@code close} threw again would suppress itself. */
    public void checkFailure() throws IOException {
        Throwable cause = failure;
        if (cause != null) {
            throw new IOException(
                    "The sink of " + name + " has failed, and dropped the rows that it had not committed: " + cause,
                    cause);
        }
    }

    /** Waits while too many rows are queued. The caller holds no stripe, so a commit can go ahead. */
    void awaitRoom() throws InterruptedIOException {
        if (crowded) {
            await(() -> !crowded || !open);
        }
    }

    private void await(BooleanSupplier done) throws InterruptedIOException {
        lock.lock();
        try {
            while (!done.getAsBoolean()) {
                progress.await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(name + ": interrupted while waiting for the sink");
        } finally {
            lock.unlock();
        }
    }

    /** Says that there is something to commit. The caller holds a stripe. */
    void accepted() {
        if (!dirty) {
            locked(() -> {
                oldestAt = dirty ? oldestAt : System.nanoTime();
                dirty = true;
                work.signal();
            });
        }
    }

    /** Queues rows without waiting, and returns an empty builder if there is one. */
    @Nullable
    BatchBuilder add(BatchBuilder rows) {
        lock.lock();
        try {
            if (ended) {
                return null;
            }
            memory.reserve(rows.byteCount(), "A sink's queue");
            full.add(rows);
            crowded |= memory.held() >= limit() || (!committing && full.size() >= USUAL_BATCHES);
            work.signal();
            return spare.pollLast();
        } finally {
            lock.unlock();
        }
    }

    private long limit() {
        return Math.max(USUAL_BATCHES * batchBytes, committing ? bytesDuringCommit : 0);
    }

    /** Takes back a builder whose rows are written. Callers wake only once there is room for several batches. */
    void recycle(BatchBuilder rows) {
        locked(() -> {
            memory.release(rows.byteCount());
            if (spare.size() < USUAL_BATCHES && rows.byteCount() <= 2 * batchBytes) {
                rows.clear();
                spare.add(rows);
            }
            if (crowded && memory.held() <= limit() / 2 && (committing || full.size() <= USUAL_BATCHES / 2)) {
                crowded = false;
                progress.signalAll();
            }
        });
    }

    /** Waits for the next batch. Null once a commit is due by age or on request, or the sink is to end. */
    @Nullable
    BatchBuilder take() throws InterruptedException {
        lock.lock();
        try {
            while (open && served == requests) {
                long left = dirty ? maxAgeNanos - (System.nanoTime() - oldestAt) : Long.MAX_VALUE;
                if (left <= 0) {
                    break;
                } else if (!full.isEmpty()) {
                    return full.remove();
                }
                work.awaitNanos(left);
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    /** Empties the queue for a commit. The caller holds all stripes, and has queued their rows. */
    Backlog beginCommit() {
        lock.lock();
        try {
            Backlog backlog = new Backlog(List.copyOf(full), requests, !open);
            full.clear();
            dirty = false;
            committing = true;
            return backlog;
        } finally {
            lock.unlock();
        }
    }

    void endCommit(Backlog backlog) {
        locked(() -> {
            committing = false;
            served = backlog.requests;
            progress.signalAll();
        });
    }

    /** Asks for a commit of all rows so far, and waits for it. */
    public void commit() throws IOException {
        lock.lock();
        try {
            checkOpen();
            long request = ++requests;
            work.signal();
            await(() -> served >= request || ended);
            if (served < request) {
                checkOpen();
            }
        } finally {
            lock.unlock();
        }
    }

    /**
     * Refuses more rows, and waits through interrupts until the sink's thread has ended.
     *
     * @param discards whether the rows that are left are dropped, and not committed
     */
    public void stop(boolean discards) {
        locked(() -> {
            aborted |= discards && open;
            refuseRows();
            while (!ended) {
                progress.awaitUninterruptibly();
            }
        });
    }

    /** Whether the rows that are left must not be committed. */
    boolean isDiscarded() {
        return aborted || failure != null;
    }

    void fail(Throwable cause) {
        locked(() -> {
            failure = failure == null ? cause : failure;
            refuseRows();
        });
    }

    private void refuseRows() {
        open = false;
        work.signal();
        progress.signalAll();
    }

    /** The last step of the sink's thread. */
    void end() {
        locked(() -> {
            ended = true;
            refuseRows();
            full.clear();
            spare.clear();
            memory.close();
        });
    }
}
