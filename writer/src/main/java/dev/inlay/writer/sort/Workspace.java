package dev.inlay.writer.sort;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.concurrent.Workers;
import java.nio.file.Path;

/**
 * What a job that buffers rows may use.
 *
 * @param bytes how much it may hold before it spills
 */
public record Workspace(Workers workers, MemoryBudget budget, long bytes, Path spillFolder) {
    private static final long MIN_BATCH_BYTES = 8 << 10;

    /** The workspace of a job that has these threads and this budget to itself. */
    public static Workspace of(Workers workers, MemoryBudget budget, Path spillFolder) {
        return new Workspace(workers, budget, MemoryPolicy.BELOW_TIGHT.bytes(budget), spillFolder);
    }

    /** Where rows spill unless the caller names a folder: {@code java.io.tmpdir}. */
    public static Path defaultSpillFolder() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    Workspace withBytes(long limit) {
        return new Workspace(workers, budget, limit, spillFolder);
    }

    /** The part of one of several jobs that each run on a thread of their own. */
    public Workspace perThread() {
        return new Workspace(new Workers(1, workers.executor()), budget, bytes / workers.threads(), spillFolder);
    }

    /** Gives way to other users of the budget, but never so far that spills become tiny. */
    boolean isFull(long held) {
        return held >= room(held);
    }

    /** The most that a job which holds {@code held} should hold, with what others have now. */
    long room(long held) {
        return Math.min(
                bytes, Math.max(held + budget.headroom(), Math.min(bytes / 8, MemoryPolicy.SPILL_FLOOR.bytes(budget))));
    }

    /** The size of the batches that rows are kept and passed on in. It falls as the budget gets more users. */
    long batchBytes() {
        return Math.max(MIN_BATCH_BYTES, Math.min(bytes / 16, MemoryPolicy.SORT_BATCH.bytes(budget)));
    }
}
