package dev.inlay.dataset.layout;

import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Widening;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The narrowest schema that holds the rows of several: by name at every depth, in any letter case, and widened without loss. */
public final class SchemaMerge {
    /** Each distinct schema, and the first file that has it. */
    private final Map<Schema, String> origins = new LinkedHashMap<>();

    private @Nullable Schema last;

    public void add(Schema schema, String origin) {
        if (!schema.equals(last)) {
            origins.putIfAbsent(schema, origin);
            last = schema;
        }
    }

    /** Throws a {@link SchemaException}, naming the column and two files, if no type holds the values of both. */
    public Schema schema() {
        return schema(new Spellings());
    }

    /** As {@link #schema()}, where the top-level names have been seen beside others. */
    Schema schema(Spellings topLevel) {
        List<Occurrence> roots = new ArrayList<>();
        origins.forEach((schema, origin) ->
                roots.add(new Occurrence(Field.required("", new StructType(schema.fields())), origin)));
        if (last == null || roots.size() == 1) {
            return Objects.requireNonNullElse(last, Schema.of());
        }
        return Schema.of(children("", roots, topLevel)).withName(last.name());
    }

    /** A field, and the first file that has it so. */
    private record Occurrence(Field field, String origin) {}

    private static List<Field> children(String parent, List<Occurrence> parents, Spellings spellings) {
        for (Occurrence each : parents) {
            spellings.add(each.field.type().children().stream().map(Field::name).toList());
        }
        Map<String, List<Occurrence>> byName = new LinkedHashMap<>();
        for (Occurrence each : parents) {
            for (Field child : each.field.type().children()) {
                byName.computeIfAbsent(spellings.of(child.name()), any -> new ArrayList<>())
                        .add(new Occurrence(child, each.origin));
            }
        }
        List<Field> fields = new ArrayList<>();
        byName.forEach((name, found) -> {
            Field merged =
                    merge(parent.isEmpty() ? name : parent + "." + name, found).withName(name);
            fields.add(found.size() < parents.size() ? merged.withNullable(true) : merged);
        });
        return fields;
    }

    private static Field merge(String path, List<Occurrence> all) {
        // The file that last decided the type.
        Occurrence decisive = all.get(0);
        Field field = decisive.field;
        List<Occurrence> typed = new ArrayList<>();
        for (Occurrence other : all) {
            Type type = common(field.type(), other.field.type());
            if (type == null) {
                throw new SchemaException(
                        "Column '" + path + "' is " + decisive.field.type() + " in " + decisive.origin + " but "
                                + other.field.type() + " in " + other.origin + ", and no type holds both without loss");
            } else if (!type.equals(field.type())) {
                decisive = other;
            }
            boolean alwaysNull = Widening.isNullType(other.field.type());
            if (!alwaysNull) {
                typed.add(other);
            }
            Integer id = Objects.equals(field.id(), other.field.id()) ? field.id() : null;
            field = new Field(field.name(), type, field.nullable() || other.field.nullable() || alwaysNull, id);
        }
        return field.type() instanceof PrimitiveType
                ? field
                : field.withType(field.type().withChildren(children(path, typed, new Spellings())));
    }

    private static @Nullable Type common(Type a, Type b) {
        if (a instanceof PrimitiveType first && b instanceof PrimitiveType second) {
            return Widening.common(first, second);
        } else if (Widening.isNullType(a) || Widening.isNullType(b)) {
            return Widening.isNullType(a) ? b : a;
        }
        return Widening.isSameNesting(a, b) ? a : null;
    }
}
