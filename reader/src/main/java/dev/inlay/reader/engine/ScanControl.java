package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.heap.JobQueue;
import dev.inlay.reader.column.PageLoader;
import java.io.InterruptedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Tells a run's tasks when they must end, and when they must wait for other jobs to leave room in the heap. */
final class ScanControl implements PageLoader.Stop {
    private final JobQueue.Job job;
    private volatile Thread consumer = Thread.currentThread();
    private volatile boolean stopped;

    /** The runs within this one, which stop with it. */
    private final Set<ScanControl> inner = ConcurrentHashMap.newKeySet(0);

    private final @Nullable ScanControl outer;

    ScanControl(MemoryBudget.Account memory, @Nullable ScanControl outer) {
        this.job = JobQueue.SHARED.openScan(memory);
        this.outer = outer;
        if (outer != null) {
            outer.inner.add(this);
            if (outer.stopped) {
                stop();
            }
        }
    }

    static IllegalStateException closed() {
        return new IllegalStateException("The scan has been closed, or has failed");
    }

    /** The consumer calls this before each of its steps. It need not be the same thread each time. */
    void beginStep() throws InterruptedIOException {
        consumer = Thread.currentThread();
        check();
        job.step();
    }

    /** The consumer calls this when it has its batch. */
    void rest() {
        job.rest();
    }

    /** Ends a step early, on any thread, once the run is over or its consumer has been interrupted. */
    @Override
    public void check() throws InterruptedIOException {
        if (stopped) {
            throw closed();
        } else if (Thread.currentThread().equals(consumer) && consumer.isInterrupted()) {
            throw new InterruptedIOException("The scan was interrupted");
        }
    }

    /** Sees to it that the heap has room for a file's pages. False if that takes a wait, which only the consumer may do. */
    boolean takeTurn(long leastBytes, long likelyBytes) throws InterruptedIOException {
        if (job.hasTurnFor(likelyBytes)) {
            return true;
        } else if (!Thread.currentThread().equals(consumer)) {
            return false;
        }
        job.awaitTurn(leastBytes, likelyBytes);
        check();
        return true;
    }

    /** Makes all further checks fail, and wakes a consumer that is waiting for its turn. */
    void stop() {
        if (!stopped) {
            stopped = true;
            job.close();
            if (outer != null) {
                outer.inner.remove(this);
            }
            // An iterator would be allocated, and a plain run must be able to stop in a full heap.
            if (!inner.isEmpty()) {
                inner.forEach(ScanControl::stop);
            }
        }
    }
}
