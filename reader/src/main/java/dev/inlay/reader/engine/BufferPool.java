package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.reader.column.PagePool;

/** The memory that a run reuses from one batch to the next. Thread-safe. */
final class BufferPool {
    final PagePool pages;

    private final MemoryBudget.Account memory;
    private final Spares<BatchMemory> batches;
    private final Spares<BatchWorkspace> workspaces;

    BufferPool(MemoryBudget.Account memory, int threads) {
        this.memory = memory;
        this.pages = new PagePool(memory);
        this.batches = new Spares<>(threads);
        this.workspaces = new Spares<>(threads);
    }

    BatchMemory takeBatchMemory() {
        BatchMemory spare = batches.take();
        return spare != null ? spare : new BatchMemory(memory.part());
    }

    BatchWorkspace takeWorkspace() {
        BatchWorkspace spare = workspaces.take();
        return spare != null ? spare : new BatchWorkspace(memory.part());
    }

    void give(BatchMemory spent) {
        if (spent.recycle()) {
            batches.give(spent);
        }
    }

    void give(BatchWorkspace spent) {
        if (spent.filterMemory.recycle()) {
            workspaces.give(spent);
        }
    }

    void clear() {
        batches.clear();
        workspaces.clear();
        pages.clear();
    }
}
