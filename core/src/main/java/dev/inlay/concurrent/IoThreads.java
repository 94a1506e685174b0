package dev.inlay.concurrent;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Daemon threads for work that waits on a disk or a network, where more threads than cores pay. When all are busy the
 * pool refuses, and the caller does the work itself.
 */
public final class IoThreads {
    private static final int MAX_THREADS = 64;

    private static final Executor POOL =
            new ThreadPoolExecutor(0, MAX_THREADS, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), IoThreads::daemon);

    private IoThreads() {}

    /** Workers for one job, the caller included. */
    public static Workers upTo(int threads) {
        return new Workers(threads, POOL);
    }

    /** A thread that keeps neither the JVM alive nor its creator's class loader and thread locals. */
    public static Thread daemon(Runnable task) {
        return namedDaemon("inlay-io", task);
    }

    static Thread namedDaemon(String name, Runnable task) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(IoThreads.class.getClassLoader());
        return thread;
    }
}
