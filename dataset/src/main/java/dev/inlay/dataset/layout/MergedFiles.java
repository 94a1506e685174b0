package dev.inlay.dataset.layout;

import dev.inlay.ParquetException;
import dev.inlay.reader.source.ScanSource;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.vector.ColumnVector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Files that were listed once, and the schema that holds them all. */
public record MergedFiles(Schema schema, List<StoredFile> files) implements ScanSource {
    /** Partition columns come last, unless the files hold them too. */
    public static MergedFiles of(List<StoredFile.Summary> footers) {
        Map<String, Map<String, @Nullable String>> folders = new HashMap<>();
        SchemaMerge merge = new SchemaMerge();
        PartitionTypes types = new PartitionTypes();
        for (StoredFile.Summary footer : footers) {
            String name = footer.file().name();
            merge.add(footer.schema(), name);
            types.add(folders.computeIfAbsent(footer.file().folder(), FolderNames::parse), footer.keyValues(), name);
        }
        Schema stored = merge.schema();
        Map<String, Field> partitions = new LinkedHashMap<>();
        types.fields(stored).forEach(field -> partitions.put(field.name(), field));

        Map<String, Map<String, ColumnVector>> constants = new HashMap<>();
        List<StoredFile> files = new ArrayList<>();
        for (StoredFile.Summary footer : footers) {
            StoredFile file = footer.file();
            files.add(file.with(constants.computeIfAbsent(
                    file.folder(),
                    folder -> constants(folder, partitions::get, file.storage().name(folder)))));
        }
        List<Field> fields = new ArrayList<>();
        for (Field field : stored.fields()) {
            Field partition = partitions.remove(field.name());
            fields.add(partition == null ? field : partition);
        }
        fields.addAll(partitions.values());
        return new MergedFiles(Schema.of(fields).withName(stored.name()), files);
    }

    /** Finds the field that a folder's column stands for, if any. */
    interface Fields {
        @Nullable
        Field named(String column);
    }

    static Map<String, ColumnVector> constants(String folder, Fields fields, String place) {
        Map<String, ColumnVector> constants = new LinkedHashMap<>();
        try {
            FolderNames.parse(folder).forEach((column, text) -> {
                Field field = fields.named(column);
                if (field != null) {
                    constants.put(field.name(), PartitionValues.parse(field, text));
                }
            });
        } catch (ParquetException e) {
            throw e.at(place);
        }
        return constants;
    }

    @Override
    public Listing list(Predicate<Map<String, ColumnVector>> mayMatch) {
        Map<String, Boolean> verdicts = new HashMap<>();
        List<StoredFile> kept = new ArrayList<>();
        for (StoredFile file : files) {
            if (verdicts.computeIfAbsent(file.folder(), any -> mayMatch.test(file.constants()))) {
                kept.add(file);
            }
        }
        return new Listing(kept, files.size() - kept.size());
    }
}
