package dev.inlay.concurrent;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@link Workers#delegate}. A helper that has begun goes on until no task is left, so from then on the caller
 * can wait, whatever the executor does with the other helpers.
 */
final class DelegatedLoop implements Runnable {
    /** Another job may have taken the idle thread meanwhile. */
    private static final long PATIENCE_MILLIS = 20;

    private final Workers workers;
    private final int count;

    // All guarded by this.

    /** Null once the loop has ended, so that helpers which wait in the executor keep nothing alive. */
    private Workers.@Nullable Task task;

    private int next;
    private int running;
    private int helpersToWake;
    private boolean hasHelper;
    private int firstFailed = Integer.MAX_VALUE;
    private @Nullable Throwable failure;

    DelegatedLoop(Workers workers, int count, Workers.Task task) {
        this.workers = workers;
        this.count = count;
        this.task = task;
    }

    /** Returns once no task is running, and throws the failure of the lowest index. */
    void run(int helpers, boolean threadIsIdle) throws IOException {
        synchronized (this) {
            helpersToWake = helpers;
        }
        if (wakeHelper() && threadIsIdle) {
            awaitHelper();
        }
        while (runNext(false)) {}
        synchronized (this) {
            Workers.awaitThroughInterrupts(this, this::isDone);
            task = null;
            Workers.rethrow(failure);
        }
    }

    @Override
    public void run() {
        synchronized (this) {
            hasHelper = true;
        }
        wakeHelper();
        wakeHelper();
        while (runNext(true)) {}
    }

    @SuppressWarnings("WaitNotInLoop") // After waking early, the caller only runs some tasks itself.
    private synchronized void awaitHelper() {
        try {
            if (!hasHelper) {
                wait(PATIENCE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean wakeHelper() {
        synchronized (this) {
            if (helpersToWake == 0 || next == count) {
                return false;
            }
            helpersToWake--;
        }
        return workers.offer(this);
    }

    private boolean isDone() {
        return next == count && running == 0;
    }

    private boolean runNext(boolean asHelper) {
        Workers.Task own;
        int index;
        synchronized (this) {
            own = task;
            if (own == null || next == count || (hasHelper && !asHelper)) {
                return false;
            }
            index = next++;
            running++;
        }
        Throwable thrown = null;
        try {
            own.run(index);
        } catch (Throwable e) {
            thrown = e;
        }
        synchronized (this) {
            running--;
            if (thrown != null && index < firstFailed) {
                firstFailed = index;
                failure = thrown;
                next = count;
            }
            if (isDone()) {
                notifyAll();
            }
        }
        return true;
    }
}
