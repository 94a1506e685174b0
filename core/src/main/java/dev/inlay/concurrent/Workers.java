package dev.inlay.concurrent;

import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads that a job may use. The caller is one of them and never waits long for a task that has not started, so a job
 * finishes even on an executor that is full, refuses, blocks, or is the one that the caller runs on.
 *
 * @param threads how many may work at once, the caller included
 * @param executor where the others come from; null for Inlay's shared pool of daemon threads
 */
public record Workers(int threads, @Nullable Executor executor) {
    /**
     * An executor that may block is called by a thread of its own. If a job's threads called it, all threads of a pool
     * could end up waiting for room in its queue, and none would be left to make any.
     */
    private static final Map<Executor, Executor> CALLERS = Collections.synchronizedMap(new WeakHashMap<>());

    /** From so many threads on, a job is held back by its caller rather than by the others. */
    private static final int MANY_THREADS = 8;

    /** One piece of a loop. */
    public interface Task {
        void run(int index) throws IOException;
    }

    public Workers {
        if (threads < 1) {
            throw new IllegalArgumentException("A job needs at least one thread, not " + threads);
        }
    }

    /** One thread for each core, from the shared pool. */
    public static Workers allCores() {
        return new Workers(Runtime.getRuntime().availableProcessors(), null);
    }

    /** Asks another thread to run {@code helper}, which may happen late or never. False if it is known not to. */
    public boolean offer(Runnable helper) {
        if (executor == null || neverBlocks(executor)) {
            return accepts(executor == null ? SharedPool.EXECUTOR : executor, helper);
        }
        Executor caller = CALLERS.computeIfAbsent(
                executor,
                any -> new ThreadPoolExecutor(
                        0, 1, 50, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(1024), IoThreads::daemon));
        return accepts(caller, () -> accepts(executor, helper));
    }

    /** True for the JDK's own pools, with its own queues and policies. */
    private static boolean neverBlocks(Executor executor) {
        return executor instanceof ThreadPoolExecutor pool
                ? isOfJdk(pool) && isOfJdk(pool.getQueue()) && isOfJdk(pool.getRejectedExecutionHandler())
                : executor instanceof ForkJoinPool && isOfJdk(executor);
    }

    private static boolean isOfJdk(Object part) {
        return part.getClass().getModule().equals(Object.class.getModule());
    }

    private static boolean accepts(Executor executor, Runnable task) {
        try {
            executor.execute(task);
            return true;
        } catch (RuntimeException | Error e) {
            // Not every executor refuses by RejectedExecutionException, and a JVM out of threads throws an Error.
            return false;
        }
    }

    /** Runs the task for 0 up to {@code count}, as {@link OrderedTasks} would, and throws the first failure. */
    public void forEach(int count, Task task) throws IOException {
        if (threads == 1 || count <= 1) {
            for (int index = 0; index < count; index++) {
                task.run(index);
            }
            return;
        }
        int helpers = Math.min(threads, count) - 1;
        try (OrderedTasks<Boolean> tasks = new OrderedTasks<>(new Workers(helpers + 1, executor))) {
            for (int index = 0; index < count; index++) {
                int own = index;
                tasks.submit(OrderedTasks.WORTH_A_THREAD * helpers, () -> {
                    task.run(own);
                    return true;
                });
            }
            tasks.takeAll();
        }
    }

    /** Whether a step of the caller's own, through so many bytes, is worth {@linkplain #delegate delegating}. */
    public boolean relievesCaller(long bytes) {
        return threads >= MANY_THREADS && bytes >= 2 * OrderedTasks.WORTH_A_THREAD;
    }

    /**
     * As {@link #forEach}, for a short loop through about so many bytes that the caller runs again and again. The caller
     * wakes just one thread, which wakes the next. It runs tasks itself only if no idle thread is known to be coming, and
     * only until one has come.
     */
    public void delegate(int count, long bytes, Task task) throws IOException {
        int helpers = (int) Math.min(Math.min(threads - 1, count), bytes / OrderedTasks.WORTH_A_THREAD);
        new DelegatedLoop(this, count, task).run(helpers, executor == null && SharedPool.hasIdleThread());
    }

    /** Waits on a monitor that the caller holds until {@code done}. An interrupt is kept for later. */
    public static void awaitThroughInterrupts(Object monitor, BooleanSupplier done) {
        boolean interrupted = false;
        while (!done.getAsBoolean()) {
            try {
                monitor.wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Throws in the caller what a task threw. */
    public static void rethrow(@Nullable Throwable failure) throws IOException {
        if (failure instanceof IOException e) {
            throw e;
        } else if (failure instanceof RuntimeException e) {
            throw e;
        } else if (failure instanceof Error e) {
            throw e;
        } else if (failure != null) {
            throw new IOException(failure);
        }
    }

    /** Loaded on first use, so that small jobs start no thread. */
    private static final class SharedPool {
        static final ThreadPoolExecutor EXECUTOR = create();

        static boolean hasIdleThread() {
            return EXECUTOR.getActiveCount() < EXECUTOR.getMaximumPoolSize();
        }

        private static ThreadPoolExecutor create() {
            int size = Runtime.getRuntime().availableProcessors();
            ThreadPoolExecutor pool = new ThreadPoolExecutor(
                    size,
                    size,
                    10,
                    TimeUnit.SECONDS,
                    new LinkedBlockingQueue<>(),
                    task -> IoThreads.namedDaemon("inlay-worker", task));
            pool.allowCoreThreadTimeOut(true);
            return pool;
        }
    }
}
