package dev.inlay.dataset;

import static java.util.Objects.requireNonNull;

import dev.inlay.MemoryBudget;
import dev.inlay.codec.Compression;
import dev.inlay.dataset.commit.Journal;
import dev.inlay.dataset.commit.Transaction;
import dev.inlay.dataset.layout.Scope;
import dev.inlay.dataset.layout.Snapshot;
import dev.inlay.dataset.layout.StoredFile;
import dev.inlay.dataset.rows.Jobs;
import dev.inlay.dataset.rows.RowOrder;
import dev.inlay.dataset.write.FileRules;
import dev.inlay.dataset.write.OldFiles;
import dev.inlay.dataset.write.Rewrite;
import dev.inlay.io.Storage;
import dev.inlay.writer.SortKey;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Merges the small files of each partition into files of the target size, in one commit. Large row groups are copied
 * without decoding, and tiny ones are encoded again together. Types, field ids, key/value metadata, bloom filters and the
 * codec are kept; the order of rows is not. Immutable.
 */
public final class Compaction {
    private final FileSet folder;
    private final FileRules rules;
    private final @Nullable Compression compression;
    private final LongConsumer progress;

    private Compaction(FileSet folder, FileRules rules, @Nullable Compression compression, LongConsumer progress) {
        this.folder = folder;
        this.rules = rules;
        this.compression = compression;
        this.progress = progress;
    }

    /** A compaction of this folder. Nothing is touched until {@link #run()}. */
    public static Compaction of(Path folder) {
        return of(folder, WriteOptions.defaults());
    }

    /** A compression in {@code options} other than the default counts as {@link #compression}. */
    public static Compaction of(Path folder, WriteOptions options) {
        return of(FileSet.of(folder), options);
    }

    /** A compaction of all files of a storage. Nothing is touched until {@link #run()}. */
    public static Compaction of(Storage storage) {
        return of(storage, WriteOptions.defaults());
    }

    /** A compression in {@code options} other than the default counts as {@link #compression}. */
    public static Compaction of(Storage storage, WriteOptions options) {
        return of(FileSet.of(storage), options);
    }

    private static Compaction of(FileSet folder, WriteOptions options) {
        boolean isDefault = options.compression().equals(WriteOptions.defaults().compression());
        return new Compaction(folder, FileRules.of(options), isDefault ? null : options.compression(), bytes -> {});
    }

    /** The size of the new files; 256 MiB by default. A file of less than half of it is small. */
    public Compaction targetFileSize(long bytes) {
        return with(rules.withTargetBytes(bytes));
    }

    /** Rewrites every file, with each partition in this order: ascending, and nulls last. */
    public Compaction sortBy(String... columns) {
        return sortBy(Arrays.stream(columns).map(SortKey::ascending).toList());
    }

    /** Rewrites every file, with each partition in this order. */
    public Compaction sortBy(List<SortKey> keys) {
        return with(rules.withOrder(RowOrder.of(keys)));
    }

    /** Rewrites every file, with each partition clustered by all these columns at once. */
    public Compaction zOrderBy(String... columns) {
        return with(rules.withOrder(RowOrder.zOrder(List.of(columns))));
    }

    /** Rewrites every file with this compression. */
    public Compaction compression(Compression compression) {
        return new Compaction(folder, rules, requireNonNull(compression, "compression"), progress);
    }

    /** Where a sort keeps the rows beyond the memory budget; {@code java.io.tmpdir} by default. */
    public Compaction spillTo(Path temporaryFolder) {
        return with(rules.withSpillFolder(requireNonNull(temporaryFolder, "temporaryFolder")));
    }

    /**
     * Tells how many more of the plan's {@linkplain CompactionPlan#bytes() bytes} are done, from any thread but one at a
     * time. If the listener throws, the run ends and changes nothing.
     */
    public Compaction onProgress(LongConsumer listener) {
        Object turn = new Object();
        return new Compaction(folder, rules, compression, bytes -> {
            synchronized (turn) {
                listener.accept(bytes);
            }
        });
    }

    private Compaction with(FileRules changed) {
        return new Compaction(folder, changed, compression, progress);
    }

    /** What {@link #run()} would do now. It reads only footers, and changes nothing. */
    public CompactionPlan plan() throws IOException {
        try (MemoryBudget.Account footers = rules.options().memoryBudget().open()) {
            return plan(locate(), footers).estimate();
        }
    }

    private Scope locate() throws IOException {
        Scope scope = folder.locate();
        if (!scope.starts().equals(List.of(""))) {
            throw new FileSystemException(
                    scope.name(), null, "is a file; give the folder whose files are to be merged");
        }
        return scope;
    }

    private CompactionPlanner plan(Scope scope, MemoryBudget.Account footers) throws IOException {
        return Snapshot.use(
                scope,
                rules.workers(),
                snapshot -> new CompactionPlanner(scope, snapshot, rules, compression, footers));
    }

    /**
     * Clears what crashed writers left, compacts, and returns what it did. Appends may go on meanwhile. If another
     * writer replaces one of its files first, it throws and changes nothing.
     */
    public CompactionPlan run() throws IOException {
        Scope scope = locate();
        new Journal(scope.storage()).recover();
        try (MemoryBudget.Account footers = rules.options().memoryBudget().open()) {
            CompactionPlanner plan = plan(scope, footers);
            int[] newFiles = new int[plan.rewrites.size()];
            if (newFiles.length > 0) {
                swap(scope, plan.rewrites, newFiles);
            }
            return plan.describe(i -> newFiles[i]);
        }
    }

    private void swap(Scope scope, List<Rewrite> rewrites, int[] newFiles) throws IOException {
        List<Storage.Entry> removed = rewrites.stream()
                .flatMap(rewrite -> rewrite.files().stream())
                .map(StoredFile::entry)
                .toList();
        try (Transaction transaction = new Transaction(scope.storage())) {
            Jobs.run(
                    IntStream.range(0, newFiles.length).boxed().toList(),
                    i -> rewrites.get(i).bytes(),
                    rules.workspace(),
                    (i, share) -> newFiles[i] = rewrites.get(i).run(transaction, "c" + i + "-", share, progress));
            transaction.commit(removed, true, () -> {
                Snapshot now = Snapshot.of(scope, rules.workers());
                OldFiles.checkUnchanged(scope, removed, now);
                return now.keys();
            });
        }
    }
}
