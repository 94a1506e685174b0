package dev.inlay.dataset;

import dev.inlay.MemoryBudget;
import dev.inlay.SchemaException;
import dev.inlay.codec.Compression;
import dev.inlay.dataset.layout.FolderNames;
import dev.inlay.dataset.layout.Scope;
import dev.inlay.dataset.layout.Snapshot;
import dev.inlay.dataset.layout.StoredFile;
import dev.inlay.dataset.rows.RowOrder;
import dev.inlay.dataset.write.FileRules;
import dev.inlay.dataset.write.Rewrite;
import dev.inlay.io.Storage;
import dev.inlay.schema.Schema;
import dev.inlay.writer.internal.WritableSchemas;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Chooses the files to compact. Only those that agree in schema and metadata are merged, so neither changes. */
final class CompactionPlanner {
    private record Kind(String folder, Schema schema, Map<String, @Nullable String> keyValues) {}

    final List<Rewrite> rewrites;

    private final List<String> notes = new ArrayList<>();
    private final FileRules rules;
    private final int fileCount;

    CompactionPlanner(
            Scope scope,
            Snapshot snapshot,
            FileRules rules,
            @Nullable Compression compression,
            MemoryBudget.Account footers)
            throws IOException {
        this.rules = rules;
        this.fileCount = snapshot.files().size();
        snapshot.checkChangeable();
        checkEachHasOneName(scope, snapshot.files());
        boolean everything = compression != null || !rules.order().isArrival();
        List<Storage.Entry> candidates = everything ? snapshot.files() : mergeable(snapshot.files());
        Map<Kind, List<StoredFile.Summary>> kinds = new LinkedHashMap<>();
        for (StoredFile.Summary footer : StoredFile.readFooters(scope, candidates, rules.readOptions(), footers)) {
            if (footer.hasUnknownAnnotations()) {
                notes.add(footer.file().entry().key() + " stays: a rewrite would lose a type that Inlay does not know");
                continue;
            }
            Kind kind = new Kind(footer.file().folder(), footer.schema(), kept(footer.keyValues()));
            kinds.computeIfAbsent(kind, any -> new ArrayList<>()).add(footer);
        }
        List<Map.Entry<Kind, List<StoredFile.Summary>>> chosen = new ArrayList<>();
        for (Map.Entry<Kind, List<StoredFile.Summary>> kind : kinds.entrySet()) {
            String first = kind.getValue().get(0).file().entry().key();
            if (!everything && kind.getValue().size() == 1) {
                notes.add(first + " stays: no other small file there has its schema and metadata");
            } else if (isWritable(kind.getKey().schema(), first)) {
                chosen.add(kind);
            }
        }
        Rewrite[] planned = new Rewrite[chosen.size()];
        rules.workers().forEach(planned.length, i -> {
            planned[i] =
                    new Rewrite(chosen.get(i).getValue(), chosen.get(i).getKey().keyValues(), rules, compression);
        });
        this.rewrites = Arrays.asList(planned);
    }

    /** A file that a link names a second time would be stored twice for good. Its names share its version. */
    private static void checkEachHasOneName(Scope scope, List<Storage.Entry> files) throws IOException {
        Map<String, String> byVersion = new HashMap<>();
        for (Storage.Entry file : files) {
            String twin = byVersion.putIfAbsent(file.version(), file.key());
            if (twin != null && (scope.linkAlong(twin) != null || scope.linkAlong(file.key()) != null)) {
                throw new FileSystemException(
                        scope.storage().name(file.key()),
                        null,
                        "is the same file as " + twin + " through a link, so its rows count twice and nothing was"
                                + " compacted; remove the link, or begin its name with _");
            }
        }
    }

    /** A file of half the target is left alone. New files reach that, so a second run finds nothing to do. */
    private List<Storage.Entry> mergeable(List<Storage.Entry> files) {
        List<Storage.Entry> small = new ArrayList<>(files);
        small.removeIf(file -> file.size() >= rules.targetBytes() / 2);
        Map<String, Integer> perFolder = new HashMap<>();
        small.forEach(file -> perFolder.merge(FolderNames.folderOf(file.key()), 1, Integer::sum));
        small.removeIf(file -> perFolder.getOrDefault(FolderNames.folderOf(file.key()), 0) < 2);
        return small;
    }

    /** Without a claim of order, and without the entries that the options set anew. */
    private Map<String, @Nullable String> kept(Map<String, @Nullable String> keyValues) {
        Map<String, @Nullable String> kept = new LinkedHashMap<>(keyValues);
        kept.remove(RowOrder.Z_ORDER_KEY);
        kept.keySet().removeAll(rules.options().metadata().keySet());
        return kept;
    }

    private boolean isWritable(Schema schema, String file) {
        try {
            WritableSchemas.stored(schema);
            return true;
        } catch (SchemaException e) {
            notes.add(file + " and the files like it stay: " + e.getMessage());
            return false;
        }
    }

    CompactionPlan estimate() {
        return describe(i -> (int) (1 + (rewrites.get(i).bytes() - 1) / rules.targetBytes()));
    }

    /** @param newFiles for each of the {@link #rewrites} */
    CompactionPlan describe(IntUnaryOperator newFiles) {
        List<CompactionPlan.Group> groups = new ArrayList<>();
        int untouched = fileCount;
        for (Rewrite rewrite : rewrites) {
            List<String> keys =
                    rewrite.files().stream().map(file -> file.entry().key()).toList();
            untouched -= keys.size();
            groups.add(new CompactionPlan.Group(
                    rewrite.folder(),
                    keys,
                    rewrite.rowCount(),
                    rewrite.bytes(),
                    rewrite.copiedBytes(),
                    newFiles.applyAsInt(groups.size())));
        }
        return new CompactionPlan(groups, untouched, notes);
    }
}
