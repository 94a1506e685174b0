package dev.inlay.dataset;

import dev.inlay.dataset.commit.Journal;
import dev.inlay.dataset.commit.Transaction;
import dev.inlay.dataset.layout.Scope;
import dev.inlay.dataset.layout.Snapshot;
import dev.inlay.dataset.write.Bucket;
import dev.inlay.dataset.write.DatasetBatchWriter;
import dev.inlay.dataset.write.OldFiles;
import dev.inlay.dataset.write.SummaryFiles;
import dev.inlay.dataset.write.WritePlan;
import dev.inlay.internal.Workers;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A save mode at work: it judges the folder when a write begins, and again once no one else can commit. */
final class Save implements DatasetBatchWriter.Ending {
    /** A mode, and for an overwrite the files to replace if they are not simply those that are there. */
    record Intent(SaveMode mode, @Nullable List<Storage.Entry> replaced) {}

    private static final class DataExists extends FileAlreadyExistsException {
        DataExists(Scope scope, Storage.Entry file) {
            super(
                    scope.name(),
                    null,
                    "already holds data, such as " + file.key()
                            + "; use the save mode APPEND, OVERWRITE, OVERWRITE_PARTITIONS or IGNORE");
        }
    }

    private final Scope scope;
    private final SaveMode mode;
    private final Workers workers;
    private final OldFiles old;
    private final List<Storage.Entry> atStart;

    Save(Scope scope, Intent intent, WritePlan plan, Workers workers) throws IOException {
        this.scope = scope;
        this.mode = intent.mode();
        this.workers = workers;
        this.old = new OldFiles(scope, plan);
        new Journal(scope.storage()).recover();
        this.atStart = Snapshot.use(scope, workers, snapshot -> admit(snapshot, intent.replaced()));
    }

    private List<Storage.Entry> admit(Snapshot snapshot, @Nullable List<Storage.Entry> chosen) throws IOException {
        if (chosen != null) {
            OldFiles.checkUnchanged(scope, chosen, snapshot);
        }
        List<Storage.Entry> files = chosen != null ? chosen : snapshot.files();
        if (mode != SaveMode.IGNORE) {
            snapshot.checkChangeable();
        }
        if (mode == SaveMode.APPEND || mode == SaveMode.OVERWRITE_PARTITIONS) {
            Bucket.checkNone(scope, files);
        }
        switch (mode) {
            case ERROR_IF_EXISTS -> checkNone(files);
            case APPEND -> old.checkCompatible(files);
            case OVERWRITE -> old.checkRemovable(files);
            case OVERWRITE_PARTITIONS -> old.checkPartitioning(files);
            case IGNORE -> {}
        }
        return files;
    }

    private void checkNone(List<Storage.Entry> files) throws DataExists {
        if (!files.isEmpty()) {
            throw new DataExists(scope, files.get(0));
        }
    }

    @Override
    public boolean wantsRows() {
        return mode != SaveMode.IGNORE || atStart.isEmpty();
    }

    @Override
    public boolean keepsFiles() {
        return mode != SaveMode.OVERWRITE && !atStart.isEmpty();
    }

    @Override
    public void commit(Transaction transaction, Set<String> folders) throws IOException {
        Predicate<Storage.Entry> replaced =
                mode == SaveMode.OVERWRITE_PARTITIONS ? old.inPartitions(folders) : any -> mode == SaveMode.OVERWRITE;
        List<Storage.Entry> removed = atStart.stream().filter(replaced).toList();
        List<Storage.Entry> deleted = new ArrayList<>(removed);
        if (mode == SaveMode.OVERWRITE || !folders.isEmpty()) {
            deleted.addAll(SummaryFiles.outdatedBy(scope, folders, removed));
        }
        try {
            transaction.commit(deleted, mode != SaveMode.APPEND, () -> check(replaced, removed));
        } catch (DataExists cameFirst) {
            if (mode != SaveMode.IGNORE) {
                throw cameFirst;
            }
        }
    }

    /** An append that landed meanwhile stays, as if it had come after this write. Any other newcomer is a rival. */
    private List<String> check(Predicate<Storage.Entry> replaced, List<Storage.Entry> removed) throws IOException {
        Snapshot now = Snapshot.of(scope, workers);
        if (mode == SaveMode.ERROR_IF_EXISTS || mode == SaveMode.IGNORE) {
            checkNone(now.files());
        }
        OldFiles.checkUnchanged(scope, removed, now);
        // Which files a partition overwrite keeps was not known at its start.
        Set<Storage.Entry> settled = new HashSet<>(mode == SaveMode.APPEND ? atStart : removed);
        List<Storage.Entry> kept =
                now.files().stream().filter(file -> !settled.contains(file)).toList();
        for (Storage.Entry file : kept) {
            if (replaced.test(file) && !now.isAppended(file.key())) {
                throw OldFiles.lostRace(scope, file, "was written");
            }
        }
        if (mode == SaveMode.OVERWRITE_PARTITIONS) {
            old.checkRemovable(removed);
        }
        old.checkCompatible(kept);
        return now.keys();
    }
}
