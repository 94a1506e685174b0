package dev.inlay.schema;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A named member of a schema, struct, list or map.
 *
 * @param id the field id, by which table formats follow a column through renames
 */
public record Field(
        String name, Type type, boolean nullable, @Nullable Integer id) implements Serializable {
    public static Field required(String name, Type type) {
        return new Field(name, type, false, null);
    }

    public static Field optional(String name, Type type) {
        return new Field(name, type, true, null);
    }

    public Field withName(String name) {
        return new Field(name, type, nullable, id);
    }

    public Field withType(Type type) {
        return new Field(name, type, nullable, id);
    }

    public Field withNullable(boolean nullable) {
        return new Field(name, type, nullable, id);
    }

    public Field withId(int id) {
        return new Field(name, type, nullable, id);
    }

    /** How many leaf columns store this field. */
    public int leafCount() {
        int count = type instanceof PrimitiveType ? 1 : 0;
        for (Field child : type.children()) {
            count += child.leafCount();
        }
        return count;
    }

    @Override
    public String toString() {
        return name + ": " + type + (nullable ? "" : " not null");
    }
}
