package dev.inlay.dataset.write;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.dataset.commit.Transaction;
import dev.inlay.dataset.layout.MergedFiles;
import dev.inlay.dataset.layout.Scope;
import dev.inlay.dataset.layout.StoredFile;
import dev.inlay.io.Storage;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Cast;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Rewrites the old files whose types a write changes. */
public final class Retyping {
    private Retyping() {}

    /** Stages a new file for each of {@code files} that needs one, and returns those, for the commit to remove. */
    public static List<Storage.Entry> stage(
            Scope scope, List<Storage.Entry> files, TypeChoice types, WritePlan plan, Transaction transaction)
            throws IOException {
        if (!types.changesOldFiles()) {
            return List.of();
        }
        List<Storage.Entry> replaced = new ArrayList<>();
        for (StoredFile.Summary footer : StoredFile.readFooters(scope, files, plan.rules.readOptions(), null)) {
            if (types.changes(footer.schema())) {
                replaced.add(footer.file().entry());
                rewrite(footer, types, plan.rules, transaction, replaced.size() + "-");
            }
        }
        return replaced;
    }

    private static void rewrite(
            StoredFile.Summary footer, TypeChoice types, FileRules rules, Transaction transaction, String label)
            throws IOException {
        String name = footer.file().name();
        if (footer.hasUnknownAnnotations()) {
            throw new UnsupportedFeatureException(name + " would have to be rewritten in the dataset's new types, and"
                    + " would lose a type that Inlay does not know, so nothing was written");
        }
        Scan rows = Scan.of(new MergedFiles(footer.schema(), List.of(footer.file())), rules.readOptions());
        Schema schema = types.retyped(footer.schema());
        Cast cast = Cast.throughText(footer.schema(), schema);
        FileRules kept = FileRules.of(WriteOptions.defaults().withMetadata(footer.keyValues()));
        transaction.rewrites(List.of(footer.file().entry()));
        try (FileSeries output = new FileSeries(transaction, footer.file().folder(), label, schema, kept);
                BatchReader batches = rows.batches()) {
            output.open();
            for (Batch batch : batches) {
                output.accept(apply(cast, batch, name));
            }
            output.endFile();
        }
    }

    private static Batch apply(Cast cast, Batch batch, String file) {
        try {
            return cast.apply(batch);
        } catch (InvalidValueException e) {
            throw new SchemaException(
                    file + ": " + e.getMessage() + ", which the dataset would be widened to, so nothing was written",
                    e);
        }
    }
}
