package dev.inlay.avro;

import static dev.inlay.avro.DatumAppender.describe;
import static java.util.Objects.requireNonNull;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.input.ImportOptions;
import dev.inlay.record.ObjectModel;
import dev.inlay.record.RecordMapper;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.ListType;
import dev.inlay.schema.MapType;
import dev.inlay.schema.Names;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.StructVector;
import dev.inlay.vector.Widening;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * A reader's schema resolved against the columns of a scan, by Avro's rules. The schemas that the files were written
 * with, where their footers have them, tell what the columns cannot: which type a union's member is, and whether a null
 * stands for a field that a file lacks.
 */
final class AvroBinding<T> implements ObjectModel.Binding<T> {
    private static final Pattern MEMBER = Pattern.compile(AvroColumn.MEMBER + "(\\d{1,6})");

    /** Makes the mapper of a field that is resolved already, given the part of its type that the scan selects. */
    private interface Resolved {
        DatumMapper mapper(Type selected);
    }

    /**
     * A stored field.
     *
     * @param route selects it
     * @param path is how messages name it
     * @param written its types in those of the writers' schemas that have it
     */
    private record Place(Type type, List<ColumnPath.Part> route, String path, List<Schema> written) {
        static Place ofRows(dev.inlay.schema.Schema stored, List<Schema> writers) {
            return new Place(new StructType(stored.fields()), List.of(), "", writers);
        }

        Place child(int position, List<Schema> written) {
            Field child = type.children().get(position);
            List<ColumnPath.Part> longer = new ArrayList<>(route);
            if (!(type instanceof StructType)) {
                longer.add(new ColumnPath.Part(type instanceof ListType ? "list" : "key_value", true));
            }
            longer.add(new ColumnPath.Part(child.name(), true));
            return new Place(child.type(), longer, type instanceof ListType ? path : pathOf(child.name()), written);
        }

        String pathOf(String child) {
            return ImportOptions.columnName(path, child);
        }

        /** The writers' types of one kind, without their nulls. */
        List<Schema> written(Schema.Type kind) {
            return written.stream()
                    .flatMap(schema -> AvroColumn.branches(schema).stream())
                    .filter(schema -> schema.getType() == kind)
                    .toList();
        }
    }

    private final List<ColumnPath> columns = new ArrayList<>();
    private final Resolved rows;
    private final DatumClasses classes;

    /** False for a schema that stands for the data itself, where an enum's default would replace a value unasked. */
    private final boolean usesEnumDefaults;

    AvroBinding(AvroColumn reader, DatumClasses classes, dev.inlay.schema.Schema stored, List<Schema> writers) {
        this(reader, classes, Place.ofRows(stored, writers), true);
    }

    private AvroBinding(AvroColumn reader, DatumClasses classes, Place place, boolean usesEnumDefaults) {
        this.usesEnumDefaults = usesEnumDefaults;
        this.classes = classes;
        rows = nullable(reader, classes, place);
    }

    /** Binds a schema that was made for just these columns, and so stands for the writers' too. */
    static <T> AvroBinding<T> ofAll(Schema own, DatumClasses classes, dev.inlay.schema.Schema stored) {
        return new AvroBinding<>(AvroColumn.of(own), classes, Place.ofRows(stored, List.of(own)), false);
    }

    @Override
    public List<ColumnPath> columns() {
        return List.copyOf(columns);
    }

    @Override
    public boolean makesPlainData() {
        return classes.areAvrosOwn();
    }

    @Override
    @SuppressWarnings("unchecked") // The model's classes make records of its own type.
    public RecordMapper<T> mapper(dev.inlay.schema.Schema selected) {
        DatumMapper mapper = rows.mapper(new StructType(selected.fields()));
        return (batch, from, to, firstRow) -> {
            Objects.checkFromToIndex(from, to, batch.rowCount());
            if (!selected.equals(batch.schema())) {
                throw new SchemaException("This mapper is for " + selected.fields() + ", not "
                        + batch.schema().fields());
            }
            StructVector vector = StructVector.of(batch.columns(), batch.rowCount(), null);
            int[] slots = new int[to - from];
            Arrays.setAll(slots, i -> from + i);
            try {
                return (List<T>) Arrays.asList(mapper.map(vector, slots));
            } catch (InvalidValueException e) {
                throw firstFailure(mapper, vector, slots, firstRow, e);
            }
        };
    }

    /** Mappers do not know their rows, so the row of a failure is found by mapping each by itself. */
    private static InvalidValueException firstFailure(
            DatumMapper mapper, StructVector vector, int[] slots, long firstRow, InvalidValueException failure) {
        for (int slot : slots) {
            try {
                mapper.map(vector, new int[] {slot});
            } catch (InvalidValueException e) {
                return new InvalidValueException("Row " + (firstRow + slot) + ", " + e.getMessage(), e.getCause());
            }
        }
        return failure;
    }

    /** Resolves a field whose slots may be null. */
    private Resolved nullable(AvroColumn reader, DatumClasses classes, Place place) {
        DatumMapper nulls = nulls(reader, place.path);
        Resolved present = present(reader, classes, place);
        return selected -> NestedMappers.split(present.mapper(selected), nulls);
    }

    private static DatumMapper nulls(AvroColumn reader, String path) {
        return reader.avro.isNullable()
                ? NestedMappers.NULLS
                : NestedMappers.refusing(
                        path, "null, which " + describe(reader.avro) + " cannot hold; use a union with null");
    }

    /** Resolves the slots of a field that are not null. */
    private Resolved present(AvroColumn reader, DatumClasses classes, Place place) {
        List<AvroColumn> branches = reader.avro.isUnion()
                ? Arrays.stream(reader.children)
                        .filter(branch -> !branch.isNull())
                        .toList()
                : List.of(reader);
        if (Widening.isNullType(place.type)) {
            selectFirstLeaf(place);
            return selected -> nulls(reader, place.path);
        } else if (!place.route.isEmpty() && isUnion(place, branches)) {
            return union(branches, classes, place);
        } else if (branches.size() == 1) {
            return value(branches.get(0), classes, place);
        }
        Resolved branch = branch(branches, -1, classes, place);
        if (branch == null) {
            throw mismatch(reader.avro, place);
        }
        return branch;
    }

    private static boolean isUnion(Place place, List<AvroColumn> branches) {
        if (!(place.type instanceof StructType struct)
                || struct.fields().isEmpty()
                || !struct.fields().stream()
                        .allMatch(field -> MEMBER.matcher(field.name()).matches())) {
            return false;
        }
        String first = struct.fields().get(0).name();
        return place.written.isEmpty()
                ? branches.size() != 1
                        || branches.get(0).field.type().children().stream()
                                .noneMatch(field -> field.name().equals(first))
                : place.written.stream().anyMatch(AvroColumn::hasMembers);
    }

    private Resolved union(List<AvroColumn> branches, DatumClasses classes, Place place) {
        List<Field> members = place.type.children();
        Map<String, Resolved> resolved = new LinkedHashMap<>();
        for (int i = 0; i < members.size(); i++) {
            int index = Integer.parseInt(members.get(i).name().substring(AvroColumn.MEMBER.length()));
            List<Schema> written = place.written.stream()
                    .map(AvroColumn::branches)
                    .filter(all -> index < all.size())
                    .map(all -> all.get(index))
                    .toList();
            Place member = place.child(i, written);
            Resolved branch = branch(branches, index, classes, member);
            if (branch == null) {
                // As in Avro, a branch that the reader lacks matters only once a value has it.
                selectFirstLeaf(member);
                String type = written.isEmpty() ? member.type.toString() : describe(written.get(0));
                branch =
                        selected -> NestedMappers.refusing(place.path, "the reader's schema has no branch for " + type);
            }
            resolved.put(members.get(i).name(), branch);
        }
        return firstPresent(resolved, NestedMappers.refusing(place.path, "no member of the union is set"));
    }

    /** Maps structs by the first of these fields that is not null. */
    private static Resolved firstPresent(Map<String, Resolved> fields, DatumMapper otherwise) {
        List<String> names = List.copyOf(fields.keySet());
        return selected -> {
            DatumMapper mapper = otherwise;
            for (int i = names.size() - 1; i >= 0; i--) {
                // A selection moves fields, but keeps their names.
                int position = Names.of(selected.children()).indexOf(names.get(i), true);
                DatumMapper own = requireNonNull(fields.get(names.get(i))).mapper(child(selected, position));
                mapper = NestedMappers.splitByField(position, NestedMappers.field(position, own), mapper);
            }
            return mapper;
        };
    }

    /**
     * Resolves a field with the branch of the reader that suits it best, or returns null if none can hold it.
     *
     * @param member the field's position in its own union, or -1
     */
    private @Nullable Resolved branch(List<AvroColumn> branches, int member, DatumClasses classes, Place place) {
        List<Schema> written = place.written.stream()
                .flatMap(type -> AvroColumn.branches(type).stream())
                .toList();
        List<List<AvroColumn>> choices =
                written.stream().map(type -> candidates(branches, type)).toList();
        if (choices.stream()
                        .map(choice -> choice.stream().findFirst())
                        .distinct()
                        .count()
                > 1) {
            throw new SchemaException("Column '" + place.path + "' has different types in different files: "
                    + written.stream().map(DatumAppender::describe).distinct().toList() + "; scan them one by one");
        }
        SchemaException sameType = null;
        for (AvroColumn branch : choices.isEmpty() ? candidates(branches, member, place.type) : choices.get(0)) {
            int columnsBefore = columns.size();
            try {
                return value(branch, classes, place);
            } catch (SchemaException e) {
                columns.subList(columnsBefore, columns.size()).clear();
                sameType = !written.isEmpty() && isSame(branch.avro, written.get(0)) ? e : sameType;
            }
        }
        if (sameType != null) {
            throw sameType;
        }
        return null;
    }

    /** The branch of the writer's own type or name, and then those that it might be promoted to. */
    private static List<AvroColumn> candidates(List<AvroColumn> branches, Schema written) {
        return Stream.concat(
                        branches.stream()
                                .filter(branch -> branch.avro.getFullName().equals(written.getFullName())),
                        Stream.concat(
                                branches.stream().filter(branch -> isSame(branch.avro, written)),
                                branches.stream()
                                        .filter(branch -> !isNamed(branch.avro) && isPromotion(written, branch.avro))))
                .distinct()
                .toList();
    }

    /** Without the writer's schema, a branch of the column's type comes first, and of several the one in its place. */
    private static List<AvroColumn> candidates(List<AvroColumn> branches, int member, Type stored) {
        Comparator<AvroColumn> byType = Comparator.comparing(branch -> !StoredSchemas.describes(branch, stored));
        return branches.stream()
                .sorted(byType.thenComparing(branch -> branches.indexOf(branch) != member))
                .toList();
    }

    private static boolean isSame(Schema reader, Schema written) {
        return reader.getType() == written.getType()
                && (!isNamed(reader)
                        || reader.getName().equals(written.getName())
                        || reader.getAliases().contains(written.getFullName()));
    }

    private static boolean isNamed(Schema schema) {
        Schema.Type type = schema.getType();
        return type == Schema.Type.RECORD || type == Schema.Type.ENUM || type == Schema.Type.FIXED;
    }

    private static boolean isPromotion(Schema written, Schema reader) {
        return SchemaCompatibility.checkReaderWriterCompatibility(reader, written)
                        .getType()
                == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE;
    }

    /** Resolves the slots that are not null with a type that is no union. */
    private Resolved value(AvroColumn reader, DatumClasses classes, Place place) {
        Resolved plain = plain(reader, classes, place);
        Schema schema = reader.avro;
        Conversion<?> conversion = classes.conversion(schema);
        if (conversion == null) {
            return plain;
        }
        return selected -> NestedMappers.named(
                place.path,
                plain.mapper(selected)
                        .andThen(value ->
                                Conversions.convertToLogicalType(value, schema, schema.getLogicalType(), conversion)));
    }

    private Resolved plain(AvroColumn reader, DatumClasses classes, Place place) {
        Schema schema = reader.avro;
        Schema.Type kind = schema.getType();
        if (place.type instanceof PrimitiveType primitive) {
            return primitive(() -> PrimitiveMappers.of(reader, primitive, classes, usesEnumDefaults), schema, place);
        } else if (place.type instanceof StructType && kind == Schema.Type.RECORD) {
            return record(reader, classes, place);
        } else if (place.type instanceof ListType && kind == Schema.Type.ARRAY) {
            List<Schema> written =
                    place.written(kind).stream().map(Schema::getElementType).toList();
            Resolved elements = nullable(reader.children[0], classes, place.child(0, written));
            return selected -> NestedMappers.arrays(schema, elements.mapper(child(selected, 0)));
        } else if (place.type instanceof MapType map && kind == Schema.Type.ARRAY) {
            // Avro's maps have only text as keys, so any other is an array of entries, as in Iceberg.
            List<ColumnPath.Part> route = new ArrayList<>(place.route);
            route.add(new ColumnPath.Part("key_value", true));
            Resolved entries = present(
                    reader.children[0],
                    classes,
                    new Place(new StructType(map.children()), route, place.path, List.of()));
            return selected -> NestedMappers.arrays(schema, entries.mapper(new StructType(selected.children())));
        } else if (place.type instanceof MapType map
                && kind == Schema.Type.MAP
                && map.key().type() instanceof PrimitiveType key) {
            Resolved keys =
                    primitive(() -> PrimitiveMappers.strings(schema, key, classes), schema, place.child(0, List.of()));
            DatumMapper nullKeys = NestedMappers.refusing(place.path, "a key is null");
            List<Schema> written =
                    place.written(kind).stream().map(Schema::getValueType).toList();
            Resolved values = nullable(reader.children[0], classes, place.child(1, written));
            return selected -> NestedMappers.maps(
                    NestedMappers.split(keys.mapper(key), nullKeys), values.mapper(child(selected, 1)));
        }
        throw mismatch(schema, place);
    }

    private Resolved primitive(Supplier<@Nullable DatumMapper> mappers, Schema reader, Place place) {
        if (mappers.get() == null) {
            throw mismatch(reader, place);
        }
        selectFirstLeaf(place);
        return selected -> NestedMappers.named(place.path, requireNonNull(mappers.get()));
    }

    private Resolved record(AvroColumn reader, DatumClasses classes, Place place) {
        int columnsBefore = columns.size();
        Names stored = Names.of(place.type.children());
        List<Resolved> fields = new ArrayList<>();
        for (Schema.Field field : reader.avro.getFields()) {
            fields.add(field(field, reader.children[field.pos()], classes.inside(reader.avro, field), place, stored));
        }
        if (columns.size() == columnsBefore && !place.type.children().isEmpty()) {
            selectFirstLeaf(place);
        }
        Supplier<IndexedRecord> factory = classes.records(reader.avro);
        return selected -> NestedMappers.records(
                factory, fields.stream().map(field -> field.mapper(selected)).toList());
    }

    /** Resolves a field of a record. Its mapper is given the whole struct. */
    private Resolved field(Schema.Field field, AvroColumn reader, DatumClasses classes, Place struct, Names stored) {
        List<Schema> writers = struct.written(Schema.Type.RECORD);
        List<String> names = Stream.concat(Stream.of(field.name()), field.aliases().stream())
                .distinct()
                .toList();
        // A field may have another name in each file of a dataset, or be missing from some.
        List<Schema.Field> written = writers.stream()
                .flatMap(writer -> names.stream()
                        .map(writer::getField)
                        .filter(Objects::nonNull)
                        .limit(1))
                .toList();
        Map<String, Resolved> sources = new LinkedHashMap<>();
        for (String name : names) {
            int position = stored.find(name, true);
            List<Schema> types = written.stream()
                    .filter(own -> own.name().equals(name))
                    .map(Schema.Field::schema)
                    .toList();
            if (position >= 0 && (sources.isEmpty() || !types.isEmpty())) {
                sources.put(name, present(reader, classes, struct.child(position, types)));
            }
        }
        String path = struct.pathOf(field.name());
        boolean hasNulls = written.stream().anyMatch(own -> own.schema().isNullable());
        boolean someLackIt = !written.isEmpty() && written.size() < writers.size();
        boolean wasNull = !written.isEmpty()
                && written.stream().allMatch(own -> own.schema().getType() == Schema.Type.NULL);
        boolean needsDefault = someLackIt || (sources.isEmpty() && !wasNull);
        if (needsDefault && field.hasDefaultValue() && field.defaultVal() != JsonProperties.NULL_VALUE) {
            if (someLackIt && hasNulls) {
                throw new SchemaException(
                        "Column '" + path + "' is missing from some files and may be null in others, so"
                                + " a null cannot be told from the field's default; scan them one by one");
            }
            return firstPresent(sources, defaults(field, reader, classes));
        } else if (sources.isEmpty() && !wasNull && !field.hasDefaultValue() && !reader.isNull()) {
            throw new SchemaException("The Avro field '" + path + "' has no default: "
                    + stored.unknown(field.name()).getMessage());
        }
        return firstPresent(sources, nulls(reader, path));
    }

    /** The default is stored in a vector and read like any value, so each record gets a copy of the right classes. */
    private static DatumMapper defaults(Schema.Field field, AvroColumn reader, DatumClasses classes) {
        BatchBuilder row = new BatchBuilder(dev.inlay.schema.Schema.of(reader.field));
        // Avro's fast reader would load the classes that the schema names.
        Object value = new GenericData().setFastReaderEnabled(false).getDefaultValue(field);
        DatumAppender.of(reader, List.of()).append(value, row.column(0));
        row.endRow();
        Type type = reader.field.type();
        Place place =
                new Place(type, List.of(new ColumnPath.Part(field.name(), true)), field.name(), List.of(reader.avro));
        return NestedMappers.constant(
                row.build().column(0), new AvroBinding<>(reader, classes, place, false).rows.mapper(type));
    }

    /** Even a struct of which no field is wanted takes one column to tell where it is null. */
    private void selectFirstLeaf(Place place) {
        if (place.type.children().isEmpty()) {
            columns.add(new ColumnPath(place.route));
        } else {
            selectFirstLeaf(place.child(0, List.of()));
        }
    }

    private static Type child(Type parent, int position) {
        return parent.children().get(position).type();
    }

    private static SchemaException mismatch(Schema reader, Place place) {
        return new SchemaException("Column '" + place.path + "' is " + place.type + ", which cannot be read as Avro's "
                + describe(reader));
    }
}
