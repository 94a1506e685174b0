package dev.inlay.concurrent;

import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads that a job may use. The caller is one of them and never waits for a task that has not started, so a job
 * finishes even on an executor that is full, refuses, blocks, or is the one that the caller runs on.
 *
 * @param threads how many may work at once, the caller included
 * @param executor where the others come from; null for Inlay's shared pool of daemon threads
 */
public record Workers(int threads, @Nullable Executor executor) {
    /** One piece of a loop. */
    public interface Task {
        void run(int index) throws IOException;
    }

    public Workers {
        if (threads < 1) {
            throw new IllegalArgumentException("A job needs at least one thread, not " + threads);
        }
    }

    public static Workers allCores() {
        return new Workers(Runtime.getRuntime().availableProcessors(), null);
    }

    /** Asks another thread to run {@code helper}, which may happen late or never. False if it is known not to. */
    public boolean offer(Runnable helper) {
        Executor pool = executor == null ? SharedPool.EXECUTOR : executor;
        return Relay.isNeededFor(pool) ? Relay.pass(pool, () -> accepts(pool, helper)) : accepts(pool, helper);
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

    /** Runs the task for 0 up to {@code count}. After a failure none starts; it is thrown once all have stopped. */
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
        static final Executor EXECUTOR = create();

        private static Executor create() {
            int size = Runtime.getRuntime().availableProcessors();
            ThreadPoolExecutor pool =
                    new ThreadPoolExecutor(size, size, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                        Thread thread = new Thread(null, task, "inlay-worker", 0, false);
                        thread.setDaemon(true);
                        thread.setContextClassLoader(Workers.class.getClassLoader());
                        return thread;
                    });
            pool.allowCoreThreadTimeOut(true);
            return pool;
        }
    }
}
