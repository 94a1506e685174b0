package dev.inlay.dataset.layout;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.concurrent.Workers;
import dev.inlay.dataset.rewrite.FooterSummary;
import dev.inlay.format.Footer;
import dev.inlay.io.InputFile;
import dev.inlay.io.Storage;
import dev.inlay.io.StorageKeys;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.Schema;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A data file in the version that was listed.
 *
 * @param metadata its footer, if that has been read and there was room to keep it
 */
public record StoredFile(
        Storage storage, Storage.Entry entry, @Nullable FileMetadata metadata, Map<String, ColumnVector> constants)
        implements SourceFile {
    /** What is always kept of a footer. Files with equal schemas, or key/value pairs, share the object. */
    public record Summary(
            StoredFile file,
            Schema schema,
            Map<String, @Nullable String> keyValues,
            long rowCount,
            boolean hasUnknownAnnotations) {
        public String key() {
            return file.key();
        }

        public FooterSummary forMerge() {
            return new FooterSummary(file.name(), schema, keyValues, rowCount);
        }
    }

    /** A parsed footer's objects, beside its bytes. */
    private static final int BYTES_PER_COLUMN = 200;

    private static final int BYTES_PER_FILE = 1024;

    /** Reads footers in parallel, and keeps them on the account while they take a small part of the budget. */
    public static List<Summary> readFooters(
            Scope scope, List<Storage.Entry> files, ReadOptions options, MemoryBudget.@Nullable Account account)
            throws IOException {
        Summary[] read = new Summary[files.size()];
        Map<Schema, Schema> schemas = new ConcurrentHashMap<>();
        Map<Map<String, @Nullable String>, Map<String, @Nullable String>> keyValues = new ConcurrentHashMap<>();
        AtomicReference<@Nullable FileMetadata> latest = new AtomicReference<>();
        scope.forRequests(workersOf(options)).forEach(read.length, i -> {
            StoredFile file = new StoredFile(scope.storage(), files.get(i), null, Map.of());
            FileMetadata footer;
            long parsed;
            try (MemoryBudget.Account parsing = options.memoryBudget().open()) {
                footer = file.readFooter(options, latest.get(), parsing);
                parsed = parsing.held();
            }
            latest.set(footer);
            Schema schema = schemas.computeIfAbsent(footer.schema(), first -> first);
            long bytes = BYTES_PER_FILE
                    + Math.max(parsed, 2L * footer.footerSize())
                    + (long) BYTES_PER_COLUMN * schema.columns().size();
            if (account != null
                    && account.held() + bytes < MemoryPolicy.CACHE.bytes(account.budget())
                    && !account.budget().isTight()) {
                account.reserve(bytes, "A footer");
                file = new StoredFile(scope.storage(), files.get(i), footer, Map.of());
            }
            Map<String, @Nullable String> pairs = keyValues.computeIfAbsent(footer.keyValues(), first -> first);
            read[i] = new Summary(file, schema, pairs, footer.rowCount(), footer.hasUnknownAnnotations());
        });
        return Arrays.asList(read);
    }

    public static Workers workersOf(ReadOptions options) {
        return new Workers(options.threads(), options.executor().orElse(null));
    }

    public String name() {
        return storage.name(entry.key());
    }

    public String key() {
        return entry.key();
    }

    public String folder() {
        return StorageKeys.folderOf(entry.key());
    }

    StoredFile with(Map<String, ColumnVector> values) {
        return new StoredFile(storage, entry, metadata, values);
    }

    @Override
    public InputFile open() throws IOException {
        return storage.open(entry);
    }

    public FileMetadata footer(ReadOptions options) throws IOException {
        return metadata != null ? metadata : readFooter(options, null, null);
    }

    private FileMetadata readFooter(
            ReadOptions options, @Nullable FileMetadata sibling, MemoryBudget.@Nullable Account memory)
            throws IOException {
        try (InputFile file = open()) {
            return Footer.read(file, options.maxFooterBytes(), options.maxDepth(), sibling, memory);
        }
    }
}
