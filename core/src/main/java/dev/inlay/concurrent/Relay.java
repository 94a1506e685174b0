package dev.inlay.concurrent;

import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Calls executors that may block, on one thread for each. A job's own threads must not: once all threads of a pool wait
 * for room in its queue, none is left to make any.
 */
final class Relay {
    private static final int MAX_WAITING = 1024;
    /** An executor is here for as long as a thread is calling it. Guarded by itself. */
    private static final IdentityHashMap<Executor, Queue<Runnable>> WAITING = new IdentityHashMap<>();

    private Relay() {}

    /** False for the JDK's own pools, with its own queues and policies, which never block. */
    static boolean isNeededFor(Executor executor) {
        if (executor instanceof ThreadPoolExecutor pool) {
            return !(isOfJdk(pool) && isOfJdk(pool.getQueue()) && isOfJdk(pool.getRejectedExecutionHandler()));
        }
        return !(executor instanceof ForkJoinPool && isOfJdk(executor));
    }

    private static boolean isOfJdk(Object part) {
        return part.getClass().getModule().equals(Object.class.getModule());
    }

    /** Has {@code call}, which uses the executor and throws nothing, made by another thread. False if none will. */
    static boolean pass(Executor executor, Runnable call) {
        synchronized (WAITING) {
            Queue<Runnable> calls = WAITING.get(executor);
            if (calls == null) {
                if (!IoThreads.upTo(2).offer(() -> makeCalls(executor))) {
                    return false;
                }
                calls = new ArrayDeque<>();
                WAITING.put(executor, calls);
            }
            return calls.size() < MAX_WAITING && calls.add(call);
        }
    }

    private static void makeCalls(Executor executor) {
        for (Runnable call = next(executor); call != null; call = next(executor)) {
            call.run();
        }
    }

    private static @Nullable Runnable next(Executor executor) {
        synchronized (WAITING) {
            Queue<Runnable> calls = WAITING.get(executor);
            Runnable call = calls == null ? null : calls.poll();
            if (call == null) {
                WAITING.remove(executor);
            }
            return call;
        }
    }
}
