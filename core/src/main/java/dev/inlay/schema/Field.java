package dev.inlay.schema;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A named member of a schema, struct, list or map.
 *
 * @param id the field id, by which table formats follow a column through renames
 */
public record Field(
        String name, Type type, boolean nullable, @Nullable Integer id) implements Serializable {
    /** A field that is never null. */
    public static Field required(String name, Type type) {
        return new Field(name, type, false, null);
    }

    /** A field that may be null. */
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

    // A record's own equals and hashCode take several KB of stack for each level of nesting until they are compiled.

    @Override
    @SuppressWarnings("ReferenceEquality") // A shortcut.
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Field that
                && name.equals(that.name)
                && nullable == that.nullable
                && Objects.equals(id, that.id))) {
            return false;
        } else if (type == that.type || type instanceof PrimitiveType) {
            return type == that.type || type.equals(that.type);
        }
        return type.getClass() == that.type.getClass()
                && (!(type instanceof StructType struct) || struct.logical().equals(((StructType) that.type).logical()))
                && type.children().equals(that.type.children());
    }

    @Override
    public int hashCode() {
        int own = 31 * name.hashCode() + Boolean.hashCode(nullable) + Objects.hashCode(id);
        return 31 * own
                + (type instanceof PrimitiveType
                        ? type.hashCode()
                        : type.children().hashCode());
    }

    @Override
    public String toString() {
        return name + ": " + type + (nullable ? "" : " not null");
    }
}
