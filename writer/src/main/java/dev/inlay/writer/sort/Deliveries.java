package dev.inlay.writer.sort;

import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.OrderedTasks;
import dev.inlay.concurrent.Workers;
import dev.inlay.vector.BatchSink.Delivery;
import java.io.IOException;

/**
 * Makes batches on other threads, as far ahead as the workspace has room for, and delivers them in order on the calling
 * thread. So the number of threads changes only when a batch is delivered, and never what is delivered.
 */
final class Deliveries implements AutoCloseable {
    /** Makes a batch, or several that take about as much memory as one. */
    interface Work {
        /** Does the work with no other threads than these. */
        Delivery run(Workers workers) throws IOException;
    }

    private final Workspace workspace;
    private final OrderedTasks<Delivery> tasks;
    private final MemoryBudget.Account account;

    /** @param account where the batches are booked until they are delivered */
    Deliveries(Workspace workspace, MemoryBudget.Account account) {
        this.workspace = workspace;
        this.tasks = new OrderedTasks<>(workspace.workers());
        this.account = account.part();
    }

    /**
     * Starts the work, and delivers what is ready or has been ahead for longest. If it is the {@code last} for now, the
     * caller does it and delivers everything, so a small job starts no thread.
     */
    void add(Work work, boolean last) throws IOException {
        int ahead = workspace.batchesAhead();
        long bytes = workspace.workingBytes();
        account.reserve(bytes, "Reordering rows");
        if (last || ahead == 0) {
            Delivery delivery = work.run(workspace.workers());
            finish();
            delivery.run();
            account.release(bytes);
            return;
        }
        tasks.submit(bytes, () -> {
            Delivery delivery = work.run(workspace.perThread().workers());
            return () -> {
                delivery.run();
                account.release(bytes);
            };
        });
        while (tasks.size() > ahead || tasks.isReady()) {
            tasks.take().run();
        }
    }

    /** Delivers everything. More work may be added afterwards. */
    void finish() throws IOException {
        while (tasks.size() > 0) {
            tasks.take().run();
        }
    }

    @Override
    public void close() {
        tasks.close();
        account.close();
    }
}
