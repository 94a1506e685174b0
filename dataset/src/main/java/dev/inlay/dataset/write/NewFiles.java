package dev.inlay.dataset.write;

import dev.inlay.InvalidValueException;
import dev.inlay.dataset.commit.Transaction;
import dev.inlay.vector.Batch;
import dev.inlay.writer.sort.PartitionBuffer;
import java.io.Closeable;
import java.io.IOException;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes a write's rows to staged files, in the types that suit the dataset. */
final class NewFiles implements Closeable {
    private final Transaction transaction;
    private final @Nullable TypeChoice types;
    private WritePlan plan;
    private Router router;
    private UnaryOperator<Batch> cast = UnaryOperator.identity();

    /** Where the rows wait while their types are open. */
    private final @Nullable PartitionBuffer held;

    /** Null until the types are settled. */
    private @Nullable Partitions partitions;

    private boolean hasHeldRows;

    /** @param types null if there are no old files to suit */
    NewFiles(Transaction transaction, WritePlan given, @Nullable TypeChoice types) {
        this.transaction = transaction;
        this.types = types;
        this.plan = given;
        this.router = new Router(plan.keys, plan.maxPartitions);
        boolean waits = types != null && types.dependsOnValues();
        this.held = waits ? new PartitionBuffer(plan.validator.schema(), plan.rules.workspace()) : null;
    }

    private Partitions settle() throws IOException {
        if (partitions == null) {
            if (types != null) {
                UnaryOperator<Batch> toTypes = types.schema().equals(plan.schema) ? cast : types.cast();
                plan = plan.beside(types.oldFooters(), types.schema());
                UnaryOperator<Batch> toUnits = plan.toOldUnits();
                cast = batch -> toUnits.apply(toTypes.apply(batch));
            }
            router = new Router(plan.keys, plan.maxPartitions);
            partitions = new Partitions(plan, transaction, router);
        }
        return partitions;
    }

    /** Returns why the batch cannot be routed to folders, which leaves the write usable; null once it is added. */
    @Nullable
    InvalidValueException add(Batch given) throws IOException {
        if (held == null) {
            settle();
        }
        Batch batch = cast.apply(given);
        int[] partitionOf;
        try {
            partitionOf = router.route(batch);
        } catch (InvalidValueException refusal) {
            return refusal;
        }
        if (partitions != null) {
            partitions.add(batch, partitionOf);
        } else if (types != null && held != null) {
            types.consider(batch);
            held.add(batch, new int[batch.rowCount()], 1, () -> {});
            hasHeldRows = true;
        }
        return null;
    }

    /** Finishes every file, and returns the folders that got any. */
    Set<String> finish() throws IOException {
        Partitions files = settle();
        if (held != null && hasHeldRows) {
            held.seal();
            held.replay(0, plan.rules.workers(), rows -> {
                Batch batch = cast.apply(rows);
                files.add(batch, router.route(batch));
            });
            held.dropSealed();
        }
        Set<String> folders = files.finish();
        close();
        return folders;
    }

    /** Stages a file without rows, so that a dataset without any can still be opened. */
    void writeSchemaOnly() throws IOException {
        try (FileSeries empty = new FileSeries(transaction, plan.nullFolder(), "", plan.fileSchema, plan.rules)) {
            empty.open();
            empty.endFile();
        }
    }

    /** The plan that the files follow, which is final once they are finished. */
    WritePlan plan() {
        return plan;
    }

    @Override
    public void close() throws IOException {
        try (held) {
            if (partitions != null) {
                partitions.close();
            }
        }
    }
}
