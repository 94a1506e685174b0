package dev.inlay.reader.pipeline;

import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.Workers;
import dev.inlay.heap.JobQueue;
import dev.inlay.reader.pipeline.Task.Progress;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks whose results are used on the threads that make them, in any order. A thread keeps a task from its first
 * step to its last, so no lock is taken for a result, and none is buffered. Successors go to the front of the queue,
 * which keeps few files open.
 *
 * <p>The caller is one of the workers, unless there is work for many and the pool is idle. Then it calls for one
 * more helper instead, and only watches for interrupts and takes the steps that are left to it. It works again while
 * helpers are late, so it needs none of them to start.
 */
public final class UnorderedTasks<T> {
    /** More threads than this are never at work. */
    public static final int MOST_THREADS = 256;

    /** With work for fewer threads the caller stays one of them, since handing over its place costs a wake-up or two. */
    private static final int LEAST_THREADS_TO_DELEGATE = 8;

    /** How often a caller that waits shows that the run is alive. Helpers are late if none has come for this long. */
    private static final long WATCH_MILLIS = 100;

    /** The run that the tasks belong to. */
    public interface Owner<T> {
        /** Uses a result. No two threads have the same {@code slot} at once, and slots count up from 0. */
        void accept(int slot, T result) throws IOException;

        /** Comes before each of the caller's steps. Until it returns true, the caller takes all steps, in order. */
        boolean beginStep() throws IOException;

        /** Tells the steps under way to end soon, after a failure. */
        void stop();
    }

    private final Owner<T> owner;
    private final Workers workers;
    private final MemoryBudget budget;
    private final int threads;

    // Written under the lock of this.
    private final ArrayDeque<Task<T>> waiting;
    private final BitSet slots = new BitSet();
    private volatile @Nullable Throwable failure;
    private volatile boolean shared;
    private boolean delegating;
    private int recruited;
    private int helping;

    /** When a helper last came, or was called for while none was missing. */
    private long lastHelperNanos;

    private int running;
    private long working;
    private long steps;

    /** Whether just one task runs, and no other thread has anything to do. */
    private volatile boolean alone;

    /** A task that a thread has taken. */
    private record Claim<T>(Task<T> task, int slot, long workingBytes) {}

    public UnorderedTasks(List<? extends Task<T>> tasks, Owner<T> owner, Workers workers, MemoryBudget budget) {
        this.waiting = new ArrayDeque<>(tasks);
        this.owner = owner;
        this.workers = workers;
        this.budget = budget;
        this.threads = Math.min(workers.threads(), MOST_THREADS);
    }

    /** Runs and closes all tasks, and returns the first failure, if any. No other thread is in a task by then. */
    public @Nullable Throwable run() {
        try {
            for (Claim<T> claim = awaitClaim(); claim != null; claim = awaitClaim()) {
                work(claim, true);
            }
        } catch (Throwable e) {
            fail(e);
        }
        synchronized (this) {
            if (running > 0) {
                Workers.awaitThroughInterrupts(this, () -> running == 0);
            }
            for (Task<T> left = waiting.poll(); left != null; left = waiting.poll()) {
                close(left);
            }
        }
        return failure;
    }

    /** Ends the run soon, with this failure unless there is an earlier one. Any thread may call this. */
    public void fail(Throwable cause) {
        synchronized (this) {
            if (failure != null) {
                return;
            }
            failure = cause;
            notifyAll();
        }
        owner.stop();
    }

    /** The caller's next task, or null once there will be none. */
    private @Nullable Claim<T> awaitClaim() throws IOException {
        while (true) {
            beginStep();
            recruit(true);
            synchronized (this) {
                // A run that stands still must look so to the jobs that wait for its memory.
                for (long seen = steps; seen == steps; awaitChange()) {
                    Task<T> first = waiting.peek();
                    if (failure != null || (first == null && running == 0)) {
                        return null;
                    } else if (first != null && (!hasHelpers() || !first.mayRunAhead()) && hasRoomFor(first)) {
                        return claim();
                    }
                }
            }
        }
    }

    /** Whether the caller may leave the work to others. */
    private boolean hasHelpers() {
        boolean late = helping < recruited
                && System.nanoTime() - lastHelperNanos >= TimeUnit.MILLISECONDS.toNanos(WATCH_MILLIS);
        return delegating && recruited > 0 && !late;
    }

    /** Helpers are likely to come at once only from Inlay's own pool, and only while no other job uses it. */
    private boolean hasIdlePool() {
        return workers.executor() == null && !JobQueue.SHARED.hasSeveralJobs();
    }

    private void beginStep() throws IOException {
        if (owner.beginStep() && !shared && threads > 1) {
            shared = true;
            // The caller is in a task only if an offset has held the others back.
            if (alone) {
                recruit(false);
            }
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private void awaitChange() throws InterruptedIOException {
        try {
            wait(WATCH_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The scan was interrupted");
        }
    }

    private boolean hasRoomFor(Task<T> task) {
        return running == 0 || (running < threads && Pipeline.hasMemoryAhead(budget, working + bytesOf(task)));
    }

    /** Threads may all begin before any has booked its memory, so what they will need is counted beforehand. */
    private static long bytesOf(Task<?> task) {
        return task.workingBytes() + task.resultBytes();
    }

    private Claim<T> claim() {
        Task<T> task = waiting.element();
        Claim<T> claim = new Claim<>(task, slots.nextClearBit(0), bytesOf(task));
        slots.set(claim.slot);
        waiting.remove();
        working += claim.workingBytes;
        running++;
        noteIfAlone();
        return claim;
    }

    private void noteIfAlone() {
        alone = threads > 1 && running == 1 && (waiting.isEmpty() || !shared);
    }

    /**
     * Calls for a helper for each piece of the waiting work that is worth one. An executor that refuses is not asked again
     * for that place.
     *
     * @param onlyToDelegate whether the caller is between tasks, and would rather take the next itself than call for a few
     */
    private void recruit(boolean onlyToDelegate) {
        int wanted;
        synchronized (this) {
            Task<T> first = waiting.peek();
            if (!shared || failure != null || first == null || !first.mayRunAhead()) {
                return;
            } else if (!Pipeline.hasMemoryAhead(budget, working + bytesOf(first))) {
                return;
            }
            int useful = helping + piecesWaiting(threads - helping);
            delegating |= onlyToDelegate && useful >= LEAST_THREADS_TO_DELEGATE && hasIdlePool();
            if (onlyToDelegate && !delegating) {
                return;
            }
            wanted = Math.max(0, Math.min(useful, delegating ? threads : threads - 1) - recruited);
            lastHelperNanos = recruited == helping ? System.nanoTime() : lastHelperNanos;
            recruited += wanted;
        }
        for (int i = 0; i < wanted; i++) {
            workers.offer(this::help);
        }
    }

    /** For how many threads, up to {@code most}, the first of the waiting tasks are worth waking one. */
    private int piecesWaiting(int most) {
        int pieces = 0;
        long cost = 0;
        Iterator<Task<T>> tasks = waiting.iterator();
        for (int seen = 0; tasks.hasNext() && seen < 8 * threads && pieces < most; seen++) {
            cost += tasks.next().cost();
            if (cost >= Pipeline.WORTH_A_THREAD) {
                cost = 0;
                pieces++;
            }
        }
        return pieces;
    }

    private void help() {
        synchronized (this) {
            helping++;
            lastHelperNanos = System.nanoTime();
        }
        try {
            for (Claim<T> claim = claimAhead(); claim != null; claim = claimAhead()) {
                work(claim, false);
            }
        } catch (Throwable e) {
            fail(e);
        }
    }

    /** A helper's next task. Without one, the helper is gone. */
    private synchronized @Nullable Claim<T> claimAhead() {
        Task<T> first = waiting.peek();
        if (failure == null && first != null && first.mayRunAhead() && hasRoomFor(first)) {
            return claim();
        }
        helping--;
        recruited--;
        notifyAll();
        return null;
    }

    private void work(Claim<T> claim, boolean caller) {
        Task<T> task = claim.task;
        List<? extends Task<T>> next = List.of();
        boolean finished = true;
        try {
            recruit(false);
            Progress<T> progress;
            do {
                progress = task.step(alone);
                next = progress.successors();
                T result = progress.result();
                if (result != null && failure == null) {
                    owner.accept(claim.slot, result);
                }
            } while (!progress.finished() && goesOn(task, caller));
            next = progress.finished() ? next : List.of(task);
            finished = progress.finished();
        } catch (Throwable e) {
            fail(e);
        }
        if (finished) {
            close(task);
        }
        release(claim, next);
    }

    private boolean goesOn(Task<T> task, boolean caller) throws IOException {
        if (failure != null) {
            return false;
        } else if (caller) {
            beginStep();
        }
        return caller || task.mayRunAhead();
    }

    private void release(Claim<T> claim, List<? extends Task<T>> next) {
        try {
            synchronized (this) {
                slots.clear(claim.slot);
                working -= claim.workingBytes;
                running--;
                steps++;
                try {
                    for (int i = next.size() - 1; i >= 0; i--) {
                        waiting.push(next.get(i));
                    }
                } catch (OutOfMemoryError e) {
                    failure = failure == null ? e : failure; // A lost task must not pass for a finished one.
                }
                noteIfAlone();
                if (!hasHelpers() || failure != null) {
                    notifyAll();
                }
            }
        } finally {
            if (failure != null) {
                owner.stop();
            }
        }
    }

    private void close(Task<T> task) {
        try {
            task.close();
        } catch (Throwable e) {
            fail(e);
        }
    }
}
