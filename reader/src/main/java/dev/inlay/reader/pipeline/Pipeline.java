package dev.inlay.reader.pipeline;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.concurrent.Workers;
import dev.inlay.heap.JobQueue;
import dev.inlay.reader.pipeline.Task.Progress;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue of tasks whose results, and failures, reach one consumer in queue order.
 *
 * <p>The consumer steps the first task itself, so its results are still in cache when they are used. Helpers step later
 * tasks and buffer what they make, within bounds. When a helper has the first task, the consumer works further down
 * rather than wait. Helpers never wait: with nothing to do they give their thread back, and the consumer calls for new
 * ones as it moves on. So a slow or vanished consumer ties up no thread, and a helper that never starts is not missed.
 */
public final class Pipeline<T> implements Closeable {
    /** Less work than this is done before another thread has woken. */
    static final long WORTH_A_THREAD = 256 << 10;

    private static final long BUFFERED_PER_HELPER = 32 << 20;

    /**
     * So many tasks after the first are begun before any is continued. A first step reads and decompresses, which leaves
     * the consumer less to fetch from other caches than decoded batches would.
     */
    private static final int BEGUN_AHEAD = 3;

    private final Workers workers;
    private final MemoryBudget budget;
    private final int window;
    private final long maxBuffered;

    // All guarded by this.
    private @Nullable Node<T> head;
    private long buffered;
    private long working;
    private int helpers;
    private int running;

    private boolean lookAhead;
    private @Nullable Runnable shared;

    private static final class Node<T> {
        final Task<T> task;
        final ArrayDeque<Progress<T>> ready = new ArrayDeque<>(0);

        @Nullable
        Node<T> next;

        @Nullable
        Throwable failure;

        long workingBytes;
        boolean started;
        boolean running;
        boolean alone;
        boolean finished;

        Node(Task<T> task, @Nullable Node<T> next) {
            this.task = task;
            this.next = next;
        }

        boolean idle() {
            return !running && !finished;
        }
    }

    public Pipeline(List<? extends Task<T>> tasks, Workers workers, MemoryBudget budget) {
        this.workers = workers;
        this.budget = budget;
        this.window = Math.min(8 * Math.min(workers.threads(), 256), 256);
        this.maxBuffered =
                Math.min(BUFFERED_PER_HELPER * (workers.threads() - 1), MemoryPolicy.RESULTS_AHEAD.bytes(budget));
        this.head = link(tasks, null);
    }

    private static <T> @Nullable Node<T> link(List<? extends Task<T>> tasks, @Nullable Node<T> rest) {
        for (int i = tasks.size() - 1; i >= 0; i--) {
            rest = new Node<>(tasks.get(i), rest);
        }
        return rest;
    }

    /** Lets tasks run before their turn from now on. Until then, every step is taken in order, by the consumer. */
    public synchronized void allowLookAhead() {
        lookAhead = workers.threads() > 1;
    }

    /**
     * Lets helpers that have no step to take run {@code work}, in place of any earlier work. It may be run by several at
     * once, late or never. It must not throw, and returns when nothing of it is left to begin.
     */
    public void share(Runnable work) {
        boolean recruit;
        synchronized (this) {
            shared = lookAhead ? work : null;
            recruit = reserveHelper();
        }
        if (recruit) {
            recruit();
        }
    }

    /** Whether every result has been taken. */
    public synchronized boolean isDrained() {
        return head == null;
    }

    /** Takes the next result if it is ready, and else works towards it for one step and returns null. */
    public @Nullable T poll() throws IOException {
        Node<T> node = null;
        T result = null;
        boolean recruit;
        synchronized (this) {
            while (node == null && result == null) {
                Node<T> first = head;
                if (first == null) {
                    return null;
                } else if (!first.ready.isEmpty()) {
                    Progress<T> progress = first.ready.remove();
                    buffered -= progress.bytes();
                    result = progress.result();
                } else if (first.finished) {
                    Workers.rethrow(first.failure);
                    head = first.next;
                } else {
                    node = claim(first.running ? findAhead() : first);
                    if (node == null) {
                        awaitStep();
                    }
                }
            }
            recruit = reserveHelper();
        }
        if (recruit) {
            recruit();
        }
        if (node != null) {
            step(node);
        }
        return result;
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private void awaitStep() throws InterruptedIOException {
        try {
            wait();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The scan was interrupted");
        }
    }

    /** Counts one more helper if there is work for it. The caller must then {@link #recruit} it, outside the lock. */
    private boolean reserveHelper() {
        boolean wanted = lookAhead && helpers < workers.threads() - 1 && (shared != null || hasStepsForHelper());
        helpers += wanted ? 1 : 0;
        return wanted;
    }

    private boolean hasStepsForHelper() {
        if (buffered > maxBuffered / 2) {
            return false;
        }
        long cost = 0;
        int seen = 0;
        for (Node<T> node = head; node != null && seen++ < window && cost < WORTH_A_THREAD; node = node.next) {
            cost += mayRunAhead(node) ? node.task.cost() : 0;
        }
        return cost >= WORTH_A_THREAD;
    }

    /** An executor that refuses is not asked again for this helper's place. */
    private void recruit() {
        workers.offer(this::help);
    }

    private void help() {
        while (true) {
            Node<T> node;
            Runnable work;
            boolean recruit;
            synchronized (this) {
                node = claim(findAhead());
                work = node == null ? shared : null;
                if (node == null && work == null) {
                    helpers--;
                    return;
                }
                running += work == null ? 0 : 1;
                recruit = reserveHelper();
            }
            if (recruit) {
                recruit();
            }
            if (node != null) {
                step(node);
            } else if (work != null) {
                runShared(work);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // The consumer may have shared other work meanwhile.
    private void runShared(Runnable work) {
        try {
            work.run();
        } finally {
            synchronized (this) {
                shared = shared == work ? null : shared;
                running--;
                notifyAll();
            }
        }
    }

    /** A task that may run before its turn: a near one to begin, or the earliest. The consumer's own comes last. */
    private @Nullable Node<T> findAhead() {
        Node<T> first = head;
        if (first == null) {
            return null;
        }
        Node<T> earliest = null;
        int seen = 1;
        int unfinished = 0;
        for (Node<T> node = first.next; node != null && seen++ < window; node = node.next) {
            if (earliest != null && unfinished >= BEGUN_AHEAD) {
                break;
            } else if (mayRunAhead(node)) {
                if (!node.started) {
                    return node;
                }
                earliest = earliest == null ? node : earliest;
            }
            unfinished += node.finished ? 0 : 1;
        }
        return earliest == null && mayRunAhead(first) ? first : earliest;
    }

    private boolean mayRunAhead(Node<T> node) {
        return lookAhead
                && node.idle()
                && buffered < maxBuffered
                && node.task.mayRunAhead()
                && hasMemoryAhead(budget, node.started ? 0 : working + node.task.workingBytes());
    }

    /** Whether tasks that together hold so much may run side by side. */
    static boolean hasMemoryAhead(MemoryBudget budget, long workingBytes) {
        return !budget.isTight()
                && JobQueue.SHARED.allowsReadingAhead(budget)
                && workingBytes <= MemoryPolicy.WORK_AHEAD.bytes(budget);
    }

    private @Nullable Node<T> claim(@Nullable Node<T> node) {
        if (node != null) {
            node.running = true;
            if (!node.started) {
                node.started = true;
                node.workingBytes = node.task.workingBytes();
                working += node.workingBytes;
            }
            node.alone = running++ == 0 && workers.threads() > 1 && findAhead() == null;
        }
        return node;
    }

    private void step(Node<T> node) {
        Progress<T> progress = null;
        Throwable failure = null;
        try {
            progress = node.task.step(node.alone);
        } catch (Throwable e) {
            failure = e;
        }
        boolean finished = progress == null || progress.finished();
        if (finished) {
            failure = close(node.task, failure);
        }
        synchronized (this) {
            node.running = false;
            node.finished = finished;
            node.failure = failure;
            running--;
            working -= finished ? node.workingBytes : 0;
            notifyAll();
            try {
                record(node, progress);
            } catch (OutOfMemoryError e) {
                node.failure = e; // A lost result must not pass for the end of the task.
                node.finished = true;
            }
        }
    }

    private void record(Node<T> node, @Nullable Progress<T> progress) {
        if (progress != null) {
            node.next = link(progress.successors(), node.next);
            if (progress.result() != null) {
                node.ready.add(progress);
                buffered += progress.bytes();
            }
        }
    }

    private static @Nullable Throwable close(Task<?> task, @Nullable Throwable earlier) {
        try {
            task.close();
            return earlier;
        } catch (Throwable e) {
            return earlier == null ? e : earlier;
        }
    }

    /** Waits for the steps under way, through interrupts, and closes the tasks that are left. */
    @Override
    public void close() throws IOException {
        Node<T> left;
        synchronized (this) {
            lookAhead = false;
            shared = null;
            if (running > 0) {
                Workers.awaitThroughInterrupts(this, () -> running == 0);
            }
            left = head;
            head = null;
        }
        Throwable failure = null;
        for (; left != null; left = left.next) {
            failure = left.finished ? failure : close(left.task, failure);
        }
        Workers.rethrow(failure);
    }
}
