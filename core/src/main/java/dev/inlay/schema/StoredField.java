package dev.inlay.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node of a {@link StoredSchema}. */
public sealed interface StoredField {
    String name();

    Repetition repetition();

    @Nullable
    Integer id();

    /** How often a field occurs in its group. */
    enum Repetition {
        REQUIRED,
        OPTIONAL,
        REPEATED
    }

    /** What a group's annotation claims it to be. */
    enum Shape {
        STRUCT,
        LIST,
        MAP,
        MAP_KEY_VALUE
    }

    /** A column. */
    record Leaf(
            String name, Repetition repetition, @Nullable Integer id, PrimitiveType type) implements StoredField {}

    /**
     * A group of fields.
     *
     * @param logical as in {@link StructType#logical()}
     */
    record Group(
            String name,
            Repetition repetition,
            @Nullable Integer id,
            Shape shape,
            LogicalType logical,
            List<StoredField> children)
            implements StoredField {
        public Group {
            children = List.copyOf(children);
        }
    }
}
