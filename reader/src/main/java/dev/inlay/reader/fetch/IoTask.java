package dev.inlay.reader.fetch;

import dev.inlay.concurrent.IoThreads;
import dev.inlay.concurrent.Workers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/** A request that runs ahead of need if an {@link IoThreads} thread is free, and else when its result is asked for. */
public final class IoTask<T> implements Runnable {
    private final Callable<T> work;
    private final AtomicBoolean claimed = new AtomicBoolean();
    private final CompletableFuture<T> result = new CompletableFuture<>();

    public IoTask(Callable<T> work) {
        this.work = work;
    }

    /** False if no thread is free. */
    public boolean start() {
        return IoThreads.upTo(2).offer(this);
    }

    @Override
    public void run() {
        if (claimed.compareAndSet(false, true)) {
            try {
                result.complete(work.call());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        }
    }

    /** Returns the result or throws the failure. An interrupt ends the wait, not the request. */
    public T get() throws IOException {
        run();
        try {
            return result.get();
        } catch (ExecutionException e) {
            Workers.rethrow(e.getCause());
            throw new AssertionError(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for storage");
        }
    }

    /** Keeps the request from starting, or waits for its end, even when interrupted. Its outcome is dropped. */
    public void cancel() {
        if (claimed.compareAndSet(false, true)) {
            result.completeExceptionally(new InterruptedIOException("The request was cancelled"));
        }
        result.handle((value, failure) -> true).join();
    }
}
