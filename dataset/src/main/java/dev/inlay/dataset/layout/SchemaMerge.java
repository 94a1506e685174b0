package dev.inlay.dataset.layout;

import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.internal.Widening;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The narrowest schema that holds the rows of several: by name at every depth, and widened only without loss. */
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
        if (last == null || origins.size() == 1) {
            return Objects.requireNonNullElse(last, Schema.of());
        }
        Node root = new Node("", Field.required("", new StructType(List.of())), "");
        origins.forEach((schema, origin) -> root.add(Field.required("", new StructType(schema.fields())), origin));
        return Schema.of(root.merged().type().children()).withName(last.name());
    }

    private static final class Node {
        private final String path;
        private final Map<String, Node> children = new LinkedHashMap<>();

        /** Without the children's changes. */
        private Field field;

        /** The file that last decided the type, and the type that it has there. */
        private String origin;

        private Type originType;
        private int occurrences;

        Node(String path, Field field, String origin) {
            this.path = path;
            this.field = field;
            this.origin = origin;
            this.originType = field.type();
        }

        void add(Field other, String otherOrigin) {
            Type type = common(field.type(), other.type());
            if (type == null) {
                throw new SchemaException("Column '" + path + "' is " + originType + " in " + origin + " but "
                        + other.type() + " in " + otherOrigin + ", and no type holds both without loss");
            } else if (!type.equals(field.type())) {
                origin = otherOrigin;
                originType = other.type();
            }
            Integer id = Objects.equals(field.id(), other.id()) ? field.id() : null;
            field = new Field(field.name(), type, field.nullable() || other.nullable(), id);
            occurrences++;
            for (Field child : other.type().children()) {
                String childPath = path.isEmpty() ? child.name() : path + "." + child.name();
                children.computeIfAbsent(child.name(), name -> new Node(childPath, child, otherOrigin))
                        .add(child, otherOrigin);
            }
        }

        private static @Nullable Type common(Type a, Type b) {
            if (a instanceof PrimitiveType first && b instanceof PrimitiveType second) {
                return Widening.common(first, second);
            } else if (a instanceof StructType first && b instanceof StructType second) {
                return first.logical().equals(second.logical()) ? a : null;
            }
            return a.layout() == b.layout() ? a : null;
        }

        Field merged() {
            List<Field> fields = new ArrayList<>();
            for (Node child : children.values()) {
                Field merged = child.merged();
                fields.add(child.occurrences < occurrences ? merged.withNullable(true) : merged);
            }
            return field.withType(field.type().withChildren(fields));
        }
    }
}
