package dev.inlay.dataset.layout;

import dev.inlay.concurrent.Workers;
import dev.inlay.io.Storage;
import dev.inlay.io.StorageKeys;
import dev.inlay.reader.source.Numerals;
import dev.inlay.reader.source.ScanSource;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Names;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Files whose schema the caller gives, so that each scan lists only the folders that its filter leaves. */
public record DeclaredFiles(Scope scope, Schema schema, Workers workers) implements ScanSource {
    @Override
    public boolean isSchemaExplicit() {
        return true;
    }

    @Override
    public Map<String, Numerals> numerals() {
        Map<String, Numerals> numerals = new HashMap<>();
        for (Field field : schema.fields()) {
            if (field.type() instanceof PrimitiveType type && type.kind() == Kind.STRING) {
                numerals.put(field.name(), Numerals.UNLISTED);
            }
        }
        return numerals;
    }

    @Override
    public Listing list(Predicate<Map<String, ColumnVector>> mayMatch) throws IOException {
        List<StoredFile> files = new ArrayList<>();
        Names names = Names.of(schema.fields());
        Map<String, Map<String, ColumnVector>> known = new HashMap<>();
        Function<String, Map<String, ColumnVector>> constants = folder -> known.computeIfAbsent(
                folder, any -> MergedFiles.constants(scope.storage(), folder, column -> field(column, names)));
        Snapshot snapshot = Snapshot.of(scope, workers, folder -> mayMatch.test(constants.apply(folder)));
        for (Storage.Entry file : snapshot.files()) {
            files.add(new StoredFile(scope.storage(), file, null, constants.apply(StorageKeys.folderOf(file.key()))));
        }
        return new Listing(files, snapshot.prunedFolders());
    }

    public List<StoredFile> files() throws IOException {
        return list(any -> true).files().stream().map(StoredFile.class::cast).toList();
    }

    /** A folder's column finds its field as a file's column does: by its name, or else by one spelled alike. */
    private @Nullable Field field(String column, Names names) {
        List<Integer> found = names.exactly(column).isEmpty() ? names.similarTo(column) : names.exactly(column);
        return found.isEmpty() ? null : schema.field(found.get(0));
    }
}
