package dev.inlay.reader;

import dev.inlay.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The memory of the splits of a parallel stream, an account for each. A stream splits as fast as it can,
 * whether or not anyone is free to use the splits. So only a few may wait at once, and while the budget is tight only
 * one may exist. Thread-safe.
 */
final class StreamSplitMemory {
    private static final int MAX_WAITING = 4;
    /** If there is no room for this long, the rest of the scan is not split. */
    private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final MemoryBudget budget;
    private final List<MemoryBudget.Account> open = new ArrayList<>();
    private final List<MemoryBudget.Account> waiting = new ArrayList<>();
    private boolean closed;

    StreamSplitMemory(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Waits for room for one more split. Null if none comes. */
    MemoryBudget.@Nullable Account add() {
        try {
            ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
                @Override
                public boolean isReleasable() {
                    return hasRoom();
                }

                @Override
                public boolean block() throws InterruptedException {
                    awaitRoom();
                    return true;
                }
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        synchronized (this) {
            if (closed || !hasRoom()) {
                return null;
            }
            MemoryBudget.Account split = budget.open();
            open.add(split);
            waiting.add(split);
            return split;
        }
    }

    private synchronized boolean hasRoom() {
        return waiting.size() < MAX_WAITING && (open.isEmpty() || !budget.isTight());
    }

    private synchronized void awaitRoom() throws InterruptedException {
        long deadline = System.nanoTime() + LONGEST_WAIT_NANOS;
        for (long left = LONGEST_WAIT_NANOS; left > 0 && !hasRoom(); left = deadline - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }

    /** Books nothing once the stream is closed, which its caller may do while another thread still splits. */
    synchronized void book(MemoryBudget.Account split, long bytes) {
        if (!closed) {
            split.reserve(bytes, "A split of a parallel stream");
        }
    }

    synchronized void start(MemoryBudget.Account split) {
        waiting.remove(split);
        notifyAll();
    }

    synchronized void end(MemoryBudget.Account split) {
        split.close();
        open.remove(split);
        start(split);
    }

    synchronized void close() {
        closed = true;
        while (!open.isEmpty()) {
            end(open.get(0)); // Without an iterator, since this must work in a full heap.
        }
    }
}
