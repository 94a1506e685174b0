package dev.inlay.dataset.write;

import dev.inlay.InvalidValueException;
import dev.inlay.dataset.commit.Transaction;
import dev.inlay.dataset.layout.FolderNames;
import dev.inlay.io.Storage;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.internal.RowScreen;
import java.io.Closeable;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The life cycle of one write to a dataset. */
public final class DatasetBatchWriter implements BatchWriter, RowScreen {
    /** What the save mode decides. */
    public interface Ending {
        boolean wantsRows();

        /** Whether old files will remain, and tell the schema even if no row is written. */
        boolean keepsFiles();

        /** Commits a write that put rows in these folders. */
        void commit(Transaction transaction, Set<String> folders) throws IOException;
    }

    private final WritePlan plan;
    private final Ending ending;
    private final String name;
    private final Router router;

    /** Both are null if rows are not wanted. */
    private final @Nullable Transaction transaction;

    private final @Nullable Partitions partitions;

    private boolean open = true;

    /** Whether the caller has said what should become of the rows. */
    private boolean settled;

    private @Nullable Throwable failure;
    private long rowCount;

    public DatasetBatchWriter(Storage storage, WritePlan plan, Ending ending) throws IOException {
        this.plan = plan;
        this.ending = ending;
        this.name = storage.name("");
        this.router = new Router(plan.keys, plan.maxPartitions);
        this.transaction = ending.wantsRows() ? new Transaction(storage) : null;
        this.partitions = transaction == null ? null : new Partitions(plan, transaction, router);
    }

    @Override
    public Schema schema() {
        return plan.schema;
    }

    @Override
    public void write(Batch batch) throws IOException {
        checkOpen();
        try {
            plan.validator.validate(batch);
        } catch (InvalidValueException e) {
            throw e.at(name);
        }
        if (partitions == null || batch.rowCount() == 0) {
            return;
        }
        int[] partitionOf = null;
        try {
            partitionOf = router.route(batch);
            partitions.add(batch, partitionOf);
            rowCount += batch.rowCount();
        } catch (Throwable e) {
            if (partitionOf == null && e instanceof InvalidValueException refused) {
                throw refused.at(name);
            }
            failure = e;
            try (Closeable unused = this::release) {
                if (e instanceof OutOfMemoryError full) {
                    release();
                    throw plan.rules.options().memoryBudget().exhausted(full).at(name);
                }
                throw e;
            }
        }
    }

    @Override
    public boolean mayRefuseLast(BatchBuilder rows) {
        for (PartitionKey key : plan.keys) {
            if (FolderNames.mayRefuse(
                    key.field().name(), rows.column(key.source()).lastLength())) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void commit() throws IOException {
        settled = true;
        checkOpen();
        try (Closeable unused = this::release) {
            if (transaction != null && partitions != null) {
                Set<String> folders = partitions.finish();
                partitions.close();
                if (folders.isEmpty() && !ending.keepsFiles()) {
                    writeSchemaOnly(transaction);
                }
                ending.commit(transaction, folders);
            }
        } catch (OutOfMemoryError e) {
            failure = e;
            throw plan.rules.options().memoryBudget().exhausted(e).at(name);
        } catch (Throwable e) {
            failure = e;
            throw e;
        }
    }

    /** So that a dataset without rows can still be opened. */
    private void writeSchemaOnly(Transaction staging) throws IOException {
        try (FileSeries empty = new FileSeries(staging, plan.nullFolder(), "", plan.fileSchema, plan.rules)) {
            empty.open();
            empty.endFile();
        }
    }

    @Override
    public void abort() throws IOException {
        settled = true;
        release();
    }

    @Override
    public void close() throws IOException {
        if (!settled) {
            abort();
            throw new IllegalStateException("The writer of " + name + " was closed without commit(), so its " + rowCount
                    + " rows were discarded; call commit() to keep them, or abort() to drop them");
        }
    }

    private void checkOpen() {
        if (!open) {
            String state = failure == null ? "is already committed, aborted or closed" : "failed earlier: " + failure;
            throw new IllegalStateException("The writer of " + name + " " + state, failure);
        }
    }

    private void release() throws IOException {
        if (open) {
            open = false;
            try (transaction) {
                if (partitions != null) {
                    partitions.close();
                }
            }
        }
    }
}
