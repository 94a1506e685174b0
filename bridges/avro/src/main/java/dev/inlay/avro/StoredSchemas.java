package dev.inlay.avro;

import dev.inlay.SchemaException;
import dev.inlay.reader.Scan;
import dev.inlay.record.ObjectModel;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.Widening;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.AvroTypeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The Avro schemas in footers, where parquet-avro keeps them: names, symbols, unions, docs and defaults. */
final class StoredSchemas {
    static final String KEY = "parquet.avro.schema";
    private static final String OLD_KEY = "avro.schema";

    private StoredSchemas() {}

    /** The schemas of a scan's files. One that is damaged counts as absent, since the columns speak for themselves. */
    static List<Schema> read(ObjectModel.Footers footers) throws IOException {
        Set<String> texts = new LinkedHashSet<>(footers.valuesOf(KEY));
        texts.addAll(footers.valuesOf(OLD_KEY));
        return texts.stream().flatMap(text -> parse(text).stream()).toList();
    }

    /** The schemas of a scan's files, or the one in any other source's metadata. */
    static List<Schema> read(BatchSource source) throws IOException {
        List<Map<String, @Nullable String>> footers = new ArrayList<>();
        if (source instanceof Scan scan) {
            scan.forEachFooter(footer -> footers.add(footer.keyValues()));
        } else {
            footers.add(source.metadata());
        }
        return read(key -> footers.stream()
                .map(footer -> footer.get(key))
                .filter(Objects::nonNull)
                .toList());
    }

    private static Optional<Schema> parse(String text) {
        try {
            Schema schema = new Schema.Parser().setValidateDefaults(false).parse(text);
            // This refuses a recursive or a huge schema, so that all later walks are short.
            AvroColumn.of(schema);
            return Optional.of(schema).filter(found -> found.getType() == Schema.Type.RECORD);
        } catch (RuntimeException e) {
            // Avro's parser reports bad text with exceptions of many classes.
            return Optional.empty();
        }
    }

    /**
     * The Avro schema of these columns. Each keeps its field of the writers' schemas if they agree on one that still
     * describes it; any other is described by its Parquet type.
     */
    static Schema of(dev.inlay.schema.Schema stored, List<Schema> writers) {
        if (writers.isEmpty()) {
            return AvroEncoding.ofRows(stored.fields()).schema();
        }
        Schema last = writers.get(writers.size() - 1);
        if (writers.stream().allMatch(last::equals)
                && describes(AvroColumn.of(last), new StructType(stored.fields()))) {
            return last;
        }
        List<Schema.Field> fields =
                stored.fields().stream().map(column -> field(column, writers)).toList();
        return Schema.createRecord(last.getName(), last.getDoc(), last.getNamespace(), false, fields);
    }

    private static Schema.Field field(Field column, List<Schema> writers) {
        List<Schema.Field> found = writers.stream()
                .map(writer -> writer.getField(column.name()))
                .filter(Objects::nonNull)
                .toList();
        Schema.Field last = found.isEmpty() ? null : found.get(found.size() - 1);
        if (last == null
                || !found.stream().allMatch(field -> field.schema().equals(last.schema()))
                || !describes(AvroColumn.of(last.schema()), column.type())) {
            Schema.Field derived =
                    AvroEncoding.ofRows(List.of(column)).schema().getFields().get(0);
            return new Schema.Field(derived, derived.schema());
        } else if (found.size() == writers.size() && (last.schema().isNullable() || !column.nullable())) {
            return copy(last);
        }
        List<Schema> branches = new ArrayList<>(AvroColumn.branches(last.schema()));
        branches.add(0, Schema.create(Schema.Type.NULL));
        return new Schema.Field(last.name(), Schema.createUnion(branches), last.doc(), JsonProperties.NULL_VALUE);
    }

    private static Schema.Field copy(Schema.Field field) {
        try {
            return new Schema.Field(field, field.schema());
        } catch (AvroTypeException e) {
            // Old versions of Avro let any default pass.
            return new Schema.Field(field.name(), field.schema(), field.doc());
        }
    }

    /**
     * The footer entry for the rows of Avro files. Those may have names and defaults that only Avro's file reader lets
     * pass, and parquet-avro would not open a file with such an entry, so the columns are then described anew.
     */
    static Map<String, @Nullable String> entry(dev.inlay.schema.Schema columns, List<Schema> writers) {
        try {
            return Map.of(
                    KEY,
                    of(columns, writers.stream().allMatch(StoredSchemas::isValid) ? writers : List.of())
                            .toString());
        } catch (SchemaException e) {
            // No valid schema has these names.
            return Map.of();
        }
    }

    private static boolean isValid(Schema schema) {
        try {
            new Schema.Parser().parse(schema.toString());
            return true;
        } catch (AvroRuntimeException e) {
            return false;
        }
    }

    /** Whether reading a column as this Avro type gives all of its values as they are, nulls of its own apart. */
    static boolean describes(AvroColumn avro, Type stored) {
        return describes(avro.field.type(), stored);
    }

    private static boolean describes(Type own, Type stored) {
        if (own instanceof PrimitiveType a && stored instanceof PrimitiveType b) {
            // parquet-avro leaves out the annotations that it does not know, and has options for UUID and INT96.
            boolean isPlain = !Widening.isNullType(a)
                    && b.logical() == LogicalType.Simple.NONE
                    && a.physical() == b.physical()
                    && a.length() == b.length();
            boolean isInt96 = b.kind() == Kind.INT96 && a.equals(Type.fixed(b.byteWidth()));
            boolean isText = a.kind() == Kind.STRING && (b.kind() == Kind.STRING || b.kind() == Kind.UUID);
            return isPlain || isInt96 || isText || a.toString().equals(b.toString());
        }
        List<Field> fields = own.children();
        if (own.layout() != stored.layout()
                || fields.size() != stored.children().size()) {
            return false;
        }
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            Field column = stored.children().get(i);
            if (!field.name().equals(column.name())
                    || (column.nullable() && !field.nullable())
                    || !describes(field.type(), column.type())) {
                return false;
            }
        }
        return true;
    }
}
