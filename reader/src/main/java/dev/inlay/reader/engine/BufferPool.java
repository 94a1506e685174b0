package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.reader.column.PagePool;
import java.util.ArrayDeque;

/** The memory that a run reuses from one batch to the next. Thread-safe. */
final class BufferPool {
    final PagePool pages;

    private final MemoryBudget.Account memory;
    private final ArrayDeque<BatchMemory> batches = new ArrayDeque<>();
    private final ArrayDeque<BatchWorkspace> workspaces = new ArrayDeque<>();

    BufferPool(MemoryBudget.Account memory) {
        this.memory = memory;
        this.pages = new PagePool(memory);
    }

    synchronized BatchMemory takeBatchMemory() {
        return batches.isEmpty() ? new BatchMemory(memory.part()) : batches.pop();
    }

    synchronized BatchWorkspace takeWorkspace() {
        return workspaces.isEmpty() ? new BatchWorkspace(memory.part()) : workspaces.pop();
    }

    void give(BatchMemory spent) {
        if (spent.recycle()) {
            synchronized (this) {
                batches.push(spent);
            }
        }
    }

    void give(BatchWorkspace spent) {
        if (spent.filterMemory.recycle()) {
            synchronized (this) {
                workspaces.push(spent);
            }
        }
    }

    synchronized void clear() {
        batches.clear();
        workspaces.clear();
        pages.clear();
    }
}
