package dev.inlay.dataset.layout;

import dev.inlay.CorruptFileException;
import dev.inlay.SchemaException;
import dev.inlay.reader.source.Numerals;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the partition columns of a set of files, typed as their footers record or else as all their values suggest. */
public final class PartitionTypes {
    /** The footer's key for the partition columns, as schema text. */
    public static final String KEY = "inlay.partition.schema";

    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Map<String, Schema> parsed = new HashMap<>();
    private final Spellings spellings;
    private int files;

    public PartitionTypes(Spellings spellings) {
        this.spellings = spellings;
    }

    private static final class Column {
        final SchemaMerge declared = new SchemaMerge();
        final Set<String> texts = new HashSet<>();
        final Set<String> unrecorded = new HashSet<>();
        boolean hasNull;
        int files;

        /** Text holds whatever a folder's name does, so it takes the place of all other types. */
        @Nullable
        Field asText;

        /** What the files of the null partition record, which counts only while the column has had no value. */
        @Nullable
        Field ofNulls;

        void declare(Field field, String origin) {
            if (((PrimitiveType) field.type()).kind() == Kind.STRING) {
                asText = field.withNullable(field.nullable() || (asText != null && asText.nullable()));
            } else {
                declared.add(Schema.of(field), origin);
            }
        }

        @Nullable
        Field declaration() {
            return asText != null
                    ? asText
                    : declared.schema().fields().stream().findFirst().orElse(ofNulls);
        }
    }

    /**
     * Takes note of one file.
     *
     * @param values what its folders say
     * @param keyValues what its footer says
     */
    public void add(Map<String, @Nullable String> values, Map<String, @Nullable String> keyValues, String origin) {
        files++;
        String recorded = keyValues.get(KEY);
        Schema types = recorded == null || values.isEmpty() ? Schema.of() : parse(recorded, origin);
        values.forEach((name, text) -> {
            Column column = columns.computeIfAbsent(spellings.of(name), any -> new Column());
            Field field = find(types, name);
            column.files++;
            column.hasNull |= text == null;
            if (field != null && text == null) {
                column.ofNulls = field.withName(spellings.of(name));
            } else if (field != null) {
                column.declare(field.withName(spellings.of(name)), origin);
            }
            if (text != null) {
                (field == null ? column.unrecorded : column.texts).add(text);
            }
        });
    }

    /** Takes note of a column that is about to be written, so that {@link #fields} fails if it conflicts. */
    public void expect(Field field, String origin) {
        Column column = columns.get(field.name());
        if (column == null) {
            return;
        }
        column.declare(field, origin);
        for (String text : column.unrecorded) {
            if (!PartitionValues.fits((PrimitiveType) field.type(), List.of(text))) {
                throw new SchemaException("Partition column '" + field.name() + "' is " + field.type() + " in " + origin
                        + ", but the dataset has a folder for '" + text + "'; write the column as text");
            }
        }
    }

    private Schema parse(String recorded, String origin) {
        try {
            return parsed.computeIfAbsent(recorded, Schema::parse);
        } catch (SchemaException e) {
            throw new CorruptFileException(origin + ": the footer's " + KEY + " is damaged: " + e.getMessage(), e);
        }
    }

    private static @Nullable Field find(Schema schema, String name) {
        for (Field field : schema.fields()) {
            if (field.name().equals(name) && PartitionValues.supports(field.type())) {
                return field;
            }
        }
        return null;
    }

    /** The columns, given the files' merged schema: some writers keep partition columns in the files too. */
    public List<Field> fields(Schema stored) {
        List<Field> fields = new ArrayList<>();
        columns.forEach((name, column) -> {
            Field own = find(stored, name);
            if (own != null && (column.files < files || column.declaration() == null)) {
                column.declared.add(Schema.of(own), "the files' own columns");
                if (column.asText != null) {
                    // The files' own values are read as they are stored, so here text cannot stand in for another type.
                    column.declared.add(Schema.of(column.asText), "the folders");
                    column.asText = null;
                }
            }
            Field declared = column.declaration();
            if (declared != null
                    && PartitionValues.fits((PrimitiveType) declared.type(), column.unrecorded)
                    && PartitionValues.fits((PrimitiveType) declared.type(), column.texts)) {
                fields.add(declared.withNullable(declared.nullable() || column.hasNull || column.files < files));
            } else {
                column.texts.addAll(column.unrecorded);
                fields.add(Field.optional(name, PartitionValues.infer(column.texts)));
            }
        });
        return fields;
    }

    /** Those of the {@link #fields} that are text, but hold only whole numbers. */
    Map<String, Numerals> numerals(Schema stored, Collection<Field> fields) {
        Map<String, Numerals> numerals = new HashMap<>();
        for (Field field : fields) {
            Column column = columns.get(field.name());
            if (column == null
                    || ((PrimitiveType) field.type()).kind() != Kind.STRING
                    || (column.files < files && find(stored, field.name()) != null)) {
                continue;
            }
            List<String> texts = new ArrayList<>(column.texts);
            texts.addAll(column.unrecorded);
            if (texts.stream().allMatch(text -> Numerals.parse(text) != null)) {
                boolean padded = texts.stream().anyMatch(Numerals::isPadded)
                        && texts.stream().map(String::length).distinct().count() == 1;
                numerals.put(field.name(), padded ? Numerals.PADDED : Numerals.PLAIN);
            }
        }
        return numerals;
    }
}
