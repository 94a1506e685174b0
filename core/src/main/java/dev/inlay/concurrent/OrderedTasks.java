package dev.inlay.concurrent;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on several threads, and gives their results and failures back in the order of submission.
 *
 * <p>One thread at a time, the caller, submits tasks and takes results. It bounds the work in progress by taking a result
 * whenever {@link #size()} or {@link #bytes()} is high. It also runs tasks itself, and waits only for those that another
 * thread has begun, so it finishes whatever the executor does. No task starts after one has failed.
 *
 * <p>Waiting outlasts an interrupt, since a running task may use the caller's buffers. The thread keeps its status.
 *
 * @param <T> the result of a task
 */
public final class OrderedTasks<T> implements AutoCloseable {
    /** Work on fewer bytes than this is done before another thread has woken. */
    static final long WORTH_A_THREAD = 128 << 10;

    /**
     * Work for any thread.
     *
     * @param <T> its result
     */
    public interface Work<T> {
        T run() throws IOException;
    }

    private static final class Entry<T> {
        final long bytes;

        /** Null once the task has ended, so that its input can be collected. */
        @Nullable
        Work<T> work;

        @Nullable
        T result;

        @Nullable
        Throwable failure;

        Entry(long bytes, Work<T> work) {
            this.bytes = bytes;
            this.work = work;
        }
    }

    private final Workers workers;
    private final Runnable helper = new Helper();

    // All guarded by this.
    private final ArrayDeque<Entry<T>> untaken = new ArrayDeque<>();
    private final ArrayDeque<Entry<T>> unstarted = new ArrayDeque<>();
    private long untakenBytes;
    private long unstartedBytes;
    private int helpers;
    private int running;
    private boolean failed;

    public OrderedTasks(Workers workers) {
        this.workers = workers;
    }

    /** Adds a task that works through about so many bytes, and returns at once. Little work wakes no thread. */
    public void submit(long bytes, Work<T> work) {
        if (add(new Entry<>(bytes, work)) && !workers.offer(helper)) {
            synchronized (this) {
                helpers--;
            }
        }
    }

    private synchronized boolean add(Entry<T> entry) {
        untaken.add(entry);
        unstarted.add(entry);
        untakenBytes += entry.bytes;
        unstartedBytes += entry.bytes;
        boolean wantsHelper = helpers < workers.threads() - 1 && unstartedBytes >= WORTH_A_THREAD * (helpers + 1);
        helpers += wantsHelper ? 1 : 0;
        return wantsHelper;
    }

    /** The number of tasks whose results have not been taken. */
    public synchronized int size() {
        return untaken.size();
    }

    /** The bytes of the tasks whose results have not been taken. */
    public synchronized long bytes() {
        return untakenBytes;
    }

    /** Whether {@link #take()} has a result or a failure that it can give at once. */
    public synchronized boolean isReady() {
        return !untaken.isEmpty() && untaken.getFirst().work == null;
    }

    /**
     * Returns the result of the oldest task, running tasks on this thread until there is one. If that task failed, this
     * call and all later ones throw its failure.
     *
     * @throws NoSuchElementException if all results have been taken
     */
    @SuppressWarnings("NullAway") // The result is null only if the task returned null.
    public T take() throws IOException {
        while (!isReady() && runNext(-1, false)) {}
        synchronized (this) {
            Entry<T> oldest = untaken.getFirst();
            if (oldest.work != null) {
                Workers.awaitThroughInterrupts(this, () -> oldest.work == null);
            }
            Workers.rethrow(oldest.failure);
            untaken.removeFirst();
            untakenBytes -= oldest.bytes;
            return oldest.result;
        }
    }

    /** Takes and drops all results, for tasks that are run for their effects. */
    public void takeAll() throws IOException {
        while (size() > 0) {
            take();
        }
    }

    /** Runs tasks on this thread until those that have not started have at most so many bytes. It never waits. */
    public void catchUp(long bytes) {
        while (runNext(bytes, false)) {}
    }

    /** Runs the first task that has not started, if such tasks have more than {@code backlog} bytes. */
    @SuppressWarnings("NullAway") // A task that has not started has its work.
    private boolean runNext(long backlog, boolean asHelper) {
        Entry<T> entry;
        synchronized (this) {
            if (failed || unstarted.isEmpty() || unstartedBytes <= backlog) {
                helpers -= asHelper ? 1 : 0;
                return false;
            }
            entry = unstarted.removeFirst();
            unstartedBytes -= entry.bytes;
            running++;
        }
        try {
            entry.result = entry.work.run();
        } catch (Throwable e) {
            entry.failure = e;
        }
        synchronized (this) {
            entry.work = null;
            failed |= entry.failure != null;
            running--;
            notifyAll();
        }
        return true;
    }

    /** Drops the tasks that have not started, waits for the others, and drops all results and failures. */
    @Override
    public synchronized void close() {
        unstarted.clear();
        untaken.clear();
        unstartedBytes = 0;
        untakenBytes = 0;
        if (running > 0) {
            Workers.awaitThroughInterrupts(this, () -> running == 0);
        }
    }

    /** A class, since linking a lambda would slow down the first small write of a process. */
    private final class Helper implements Runnable {
        @Override
        public void run() {
            while (runNext(-1, true)) {}
        }
    }
}
