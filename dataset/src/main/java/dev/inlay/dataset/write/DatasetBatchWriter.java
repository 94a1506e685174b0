package dev.inlay.dataset.write;

import dev.inlay.InvalidValueException;
import dev.inlay.dataset.commit.Transaction;
import dev.inlay.dataset.layout.FolderNames;
import dev.inlay.io.Storage;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.internal.LifeCycle;
import dev.inlay.writer.internal.RowScreen;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One write to a dataset, from its batches to its commit. */
public final class DatasetBatchWriter implements BatchWriter, RowScreen {
    /** What the save mode decides. */
    public interface Ending {
        boolean wantsRows();

        /** Whether old files will remain, and tell the schema even if no row is written. */
        boolean keepsFiles();

        /** How the rows suit the old files; null if none stays. */
        @Nullable
        TypeChoice types();

        Transaction begin() throws IOException;

        /** Commits a write that put rows in these folders, in files that follow {@code written}. */
        void commit(Transaction transaction, Set<String> folders, WritePlan written) throws IOException;
    }

    private final WritePlan plan;
    private final Ending ending;
    private final String name;

    /** Both are null if rows are not wanted. */
    private final @Nullable Transaction transaction;

    private final @Nullable NewFiles files;

    private final LifeCycle life;
    private Set<String> folders = Set.of();
    private long rowCount;

    public DatasetBatchWriter(Storage storage, WritePlan plan, Ending ending) throws IOException {
        this.plan = plan;
        this.ending = ending;
        this.name = storage.name("");
        this.transaction = ending.wantsRows() ? ending.begin() : null;
        this.files = transaction == null ? null : new NewFiles(transaction, plan, ending.types());
        this.life = new LifeCycle(name, plan.rules.options().memoryBudget(), this::release);
    }

    @Override
    public Schema schema() {
        return plan.schema;
    }

    @Override
    public void write(Batch batch) throws IOException {
        life.call(() -> {
            @Nullable InvalidValueException[] refusal = {null};
            try {
                plan.validator.validate(batch);
                life.orFail(() -> refusal[0] = add(batch));
            } catch (InvalidValueException e) {
                refusal[0] = e;
            }
            if (refusal[0] != null) {
                throw refusal[0].at(name);
            }
        });
    }

    /** Returns why the batch cannot be routed to folders, which leaves the writer usable; null once it is added. */
    private @Nullable InvalidValueException add(Batch batch) throws IOException {
        InvalidValueException refusal = files == null || batch.rowCount() == 0 ? null : files.add(batch);
        rowCount += refusal == null ? batch.rowCount() : 0;
        return refusal;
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
        life.commit(this::finishFiles, () -> {
            if (transaction != null && files != null) {
                ending.commit(transaction, folders, files.plan());
            }
        });
    }

    private void finishFiles() throws IOException {
        if (files != null) {
            folders = files.finish();
            if (folders.isEmpty() && !ending.keepsFiles()) {
                files.writeSchemaOnly();
            }
        }
    }

    @Override
    public void abort() throws IOException {
        life.abort();
    }

    @Override
    public void close() throws IOException {
        life.close(rowCount);
    }

    private void release() throws IOException {
        try (transaction) {
            if (files != null) {
                files.close();
            }
        }
    }
}
