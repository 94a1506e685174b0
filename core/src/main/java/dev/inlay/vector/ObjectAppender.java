package dev.inlay.vector;

import dev.inlay.schema.StructType;

/** Takes apart the objects that a builder is given for a struct, other than maps and lists. */
public interface ObjectAppender {
    /**
     * Gives the {@link VectorBuilder#child children} of {@code struct} their values. The caller ends the struct.
     *
     * @throws dev.inlay.SchemaException if the object's class does not suit the type
     */
    void appendFields(Object value, StructType type, VectorBuilder struct);
}
