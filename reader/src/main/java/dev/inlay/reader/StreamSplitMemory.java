package dev.inlay.reader;

import dev.inlay.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The memory of the pieces that a parallel stream has split off, an account for each. A stream splits as fast as it can,
 * whether or not anyone is free to use the pieces. So only a few may wait at once, and while the budget is tight only
 * one may exist. Thread-safe.
 */
final class StreamSplitMemory {
    private static final int MAX_WAITING = 4;
    /** If there is no room for this long, the rest of the scan stays in one piece. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final MemoryBudget budget;
    private final List<MemoryBudget.Account> open = new ArrayList<>();
    private final List<MemoryBudget.Account> waiting = new ArrayList<>();
    private boolean closed;

    StreamSplitMemory(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Waits for room for one more piece. Null if none comes. */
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
            MemoryBudget.Account piece = budget.open();
            open.add(piece);
            waiting.add(piece);
            return piece;
        }
    }

    private synchronized boolean hasRoom() {
        return waiting.size() < MAX_WAITING && (open.isEmpty() || !budget.isTight());
    }

    private synchronized void awaitRoom() throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        for (long left = PATIENCE_NANOS; left > 0 && !hasRoom(); left = deadline - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }

    /** Books nothing once the stream is closed, which its caller may do while another thread still splits. */
    synchronized void book(MemoryBudget.Account piece, long bytes) {
        if (!closed) {
            piece.reserve(bytes, "A piece of a parallel stream");
        }
    }

    synchronized void start(MemoryBudget.Account piece) {
        waiting.remove(piece);
        notifyAll();
    }

    synchronized void end(MemoryBudget.Account piece) {
        piece.close();
        open.remove(piece);
        start(piece);
    }

    synchronized void close() {
        closed = true;
        while (!open.isEmpty()) {
            end(open.get(0)); // Without an iterator, since this must work in a full heap.
        }
    }
}
