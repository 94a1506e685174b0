package dev.inlay.cli.convert;

import dev.inlay.dataset.Dataset;
import dev.inlay.io.Storage;
import dev.inlay.schema.Column;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The dataset that rows are added to, as it was before.
 *
 * @param undecided the columns that are text only for want of knowing better
 */
record JoinedDataset(Storage storage, Schema schema, Set<String> undecided) {
    /** Null if there is no dataset yet. */
    static @Nullable JoinedDataset at(Storage storage) throws IOException {
        try (Dataset dataset = Dataset.open(storage)) {
            // Where no footer gives a partition's type, "text" is a guess, under which true and TRUE would be two
            // values.
            boolean typed = dataset.files().get(0).metadata().keyValues().containsKey(ParquetSource.PARTITIONS_KEY);
            Set<String> undecided = new HashSet<>(typed ? List.of() : dataset.partitionColumns());
            for (Column column : dataset.nullColumns()) {
                if (column.type().kind() == Kind.STRING || column.type().logical() == LogicalType.Simple.UNKNOWN) {
                    undecided.add(pathOf(column));
                }
            }
            return new JoinedDataset(storage, dataset.schema(), undecided);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private static String pathOf(Column column) {
        return column.fields().stream().map(Field::name).reduce("", Declarations::path);
    }

    /** The types that inference should keep to, by path. */
    Map<String, Type> decidedTypes() {
        Map<String, Type> types = new LinkedHashMap<>();
        addTypes(schema.fields(), "", types);
        types.keySet().removeAll(undecided);
        return types;
    }

    private static void addTypes(List<Field> fields, String parent, Map<String, Type> types) {
        for (Field field : fields) {
            String path = Declarations.path(parent, field.name());
            types.put(path, field.type());
            addTypes(field.type().children(), path, types);
        }
    }

    /** The dataset's schema now that rows of this one were added. */
    Schema after(Schema rows) throws IOException {
        if (typesOf(schema).entrySet().containsAll(typesOf(rows).entrySet())) {
            return schema;
        }
        try (Dataset dataset = Dataset.open(storage)) {
            return dataset.schema();
        }
    }

    /** A note for each column whose type is no longer the same. */
    List<String> changes(Schema after) {
        Map<String, PrimitiveType> before = typesOf(schema);
        List<String> notes = new ArrayList<>();
        for (Column column : after.columns()) {
            PrimitiveType old = before.get(pathOf(column));
            if (old != null && !old.toString().equals(column.type().toString())) {
                notes.add("Column '" + pathOf(column) + "' of the dataset was " + old + " and is now " + column.type());
            }
        }
        return notes;
    }

    private static Map<String, PrimitiveType> typesOf(Schema schema) {
        Map<String, PrimitiveType> types = new HashMap<>();
        schema.columns().forEach(column -> types.put(pathOf(column), column.type()));
        return types;
    }
}
