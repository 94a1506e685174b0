package dev.inlay.writer.column;

import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.Workers;
import java.io.IOException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A writer's queue of encoding tasks. Other threads work it off while the caller goes on filling pages, and the caller
 * joins in whenever it gets too far ahead. It waits only for tasks that are running, so it needs no thread but its own.
 */
public final class Pipeline {
    interface Task {
        void run(EncodingBuffers scratch);
    }

    private record Queued(Task task, long weight) {}

    /** Less work than this is done sooner than another thread could wake. */
    private static final long WORTH_A_THREAD = 128 << 10;

    private static final long BACKLOG_PER_THREAD = 4 << 20;

    private final Workers workers;
    private final MemoryBudget.Account account;
    private final long maxBacklog;
    private final Runnable helper = new Helper();

    private final ArrayDeque<Queued> queue = new ArrayDeque<>();
    private final ArrayDeque<EncodingBuffers> scratches = new ArrayDeque<>();
    private long backlog;
    private int helpers;
    private int running;
    private volatile @Nullable Throwable failure;

    public Pipeline(Workers workers, MemoryBudget.Account account) {
        this.workers = workers;
        this.account = account;
        this.maxBacklog = Math.min(
                (workers.threads() - 1) * BACKLOG_PER_THREAD, account.budget().limit() / 32);
    }

    MemoryBudget.Account account() {
        return account;
    }

    /** Queues a task that works through about {@code weight} bytes. */
    void submit(long weight, Task task) throws IOException {
        boolean wanted;
        synchronized (this) {
            queue.add(new Queued(task, weight + 1));
            backlog += weight + 1;
            wanted = helpers < workers.threads() - 1 && backlog >= WORTH_A_THREAD * (helpers + 1);
            helpers += wanted ? 1 : 0;
        }
        if (wanted && !workers.offer(helper)) {
            synchronized (this) {
                helpers--;
            }
        }
        work(account.budget().isTight() ? maxBacklog / 8 : maxBacklog, false);
        check();
    }

    /** Returns once every task is done. */
    public void drain() throws IOException {
        work(0, false);
        awaitRunning();
        check();
    }

    /** Throws what a task threw. */
    public void check() throws IOException {
        Workers.rethrow(failure);
    }

    /** Drops the tasks that have not started, and waits for the others. */
    public synchronized void cancel() {
        queue.clear();
        backlog = 0;
        awaitRunning();
        trim();
    }

    /** Gives up the buffers that no task is using. */
    public synchronized void trim() {
        while (!scratches.isEmpty()) {
            scratches.pop().release();
        }
    }

    private void work(long allowedBacklog, boolean helping) {
        while (true) {
            Queued next;
            EncodingBuffers scratch;
            synchronized (this) {
                if (backlog <= allowedBacklog || failure != null) {
                    helpers -= helping ? 1 : 0;
                    return;
                }
                next = queue.remove();
                backlog -= next.weight();
                scratch = scratches.poll();
                running++;
            }
            run(next.task(), scratch);
        }
    }

    private void run(Task task, @Nullable EncodingBuffers spare) {
        Throwable thrown = null;
        try {
            EncodingBuffers scratch = spare == null ? new EncodingBuffers(account) : spare;
            task.run(scratch);
            recycle(scratch);
        } catch (Throwable e) {
            thrown = e;
        }
        finish(thrown);
    }

    private synchronized void recycle(EncodingBuffers scratch) {
        if (account.budget().isTight()) {
            scratch.release();
        } else {
            scratches.push(scratch);
        }
    }

    private synchronized void finish(@Nullable Throwable thrown) {
        if (failure == null) {
            failure = thrown;
        }
        if (--running == 0) {
            notifyAll();
        }
    }

    /** Waits through interrupts: a task ends soon, and until then it uses the writer's buffers. */
    private synchronized void awaitRunning() {
        Workers.awaitThroughInterrupts(this, () -> running == 0);
    }

    private final class Helper implements Runnable {
        @Override
        public void run() {
            work(0, true);
        }
    }
}
