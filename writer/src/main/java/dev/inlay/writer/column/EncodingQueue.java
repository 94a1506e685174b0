package dev.inlay.writer.column;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.concurrent.OrderedTasks;
import dev.inlay.concurrent.Workers;
import java.io.IOException;
import java.util.ArrayDeque;

/**
 * A writer's encoding tasks, and the working buffers that they use. Other threads run the tasks while the caller goes on
 * filling pages, and the caller joins in whenever it gets too far ahead.
 */
public final class EncodingQueue {
    interface Task {
        void run(EncodingBuffers buffers);
    }

    private static final long BACKLOG_PER_THREAD = 4 << 20;

    private final Workers workers;
    private final OrderedTasks<Boolean> tasks;
    private final MemoryBudget.Account account;
    private final long maxBacklog;
    private final ArrayDeque<EncodingBuffers> spare = new ArrayDeque<>();

    public EncodingQueue(Workers workers, MemoryBudget.Account account) {
        this.workers = workers;
        this.tasks = new OrderedTasks<>(workers);
        this.account = account;
        this.maxBacklog = Math.min(
                (workers.threads() - 1) * BACKLOG_PER_THREAD, MemoryPolicy.ENCODING_BACKLOG.bytes(account.budget()));
    }

    MemoryBudget.Account account() {
        return account;
    }

    /** Queues a task that works through about {@code weight} bytes, and keeps up. */
    void submit(long weight, Task task) throws IOException {
        add(weight, task);
        keepUp();
    }

    /** Only queues the task. Any thread that the caller is waiting for may do so. */
    void add(long weight, Task task) {
        tasks.submit(weight + 1, () -> {
            EncodingBuffers buffers = borrow();
            task.run(buffers);
            recycle(buffers);
            return true;
        });
    }

    /** Runs tasks on this thread while too many are waiting, and throws what a task threw. */
    public void keepUp() throws IOException {
        catchUp(account.budget().isTight() ? maxBacklog / 8 : maxBacklog);
        check();
    }

    /** Among many threads, the one that copies rows for the caller also encodes for it. */
    private void catchUp(long backlog) throws IOException {
        long excess = tasks.bytes() - backlog;
        if (workers.relievesCaller(excess)) {
            workers.delegate(1, excess, only -> tasks.catchUp(backlog));
        } else {
            tasks.catchUp(backlog);
        }
    }

    /** Returns once every task is done. */
    public void drain() throws IOException {
        catchUp(0);
        tasks.takeAll();
    }

    /** Throws what a task threw. */
    public void check() throws IOException {
        while (tasks.isReady()) {
            tasks.take();
        }
    }

    /** Drops the tasks that have not started, and waits for the others. */
    public void cancel() {
        tasks.close();
        trim();
    }

    /** Gives up the buffers that no task is using. */
    public synchronized void trim() {
        while (!spare.isEmpty()) {
            spare.pop().release();
        }
    }

    private synchronized EncodingBuffers borrow() {
        return spare.isEmpty() ? new EncodingBuffers(account) : spare.pop();
    }

    private synchronized void recycle(EncodingBuffers buffers) {
        if (account.budget().isTight()) {
            buffers.release();
        } else {
            spare.push(buffers);
        }
    }
}
