package dev.inlay.record;

import dev.inlay.SchemaException;
import dev.inlay.schema.StructType;
import dev.inlay.vector.ObjectAppender;
import dev.inlay.vector.VectorBuilder;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lets a builder take records, beans and subtypes of sealed types for its structs, matched to the fields as by {@link
 * RecordType#withSchema}. It belongs to one thread.
 */
public final class StructObjects implements ObjectAppender {
    private record Use(VectorBuilder struct, Class<?> javaClass) {}

    private final Map<Use, MethodHandle> compiled = new HashMap<>();

    /** An appender that has met no class yet. */
    public StructObjects() {}

    @Override
    public void appendFields(Object value, StructType type, VectorBuilder struct) {
        Class<?> javaClass = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        MethodHandle append = compiled.computeIfAbsent(new Use(struct, javaClass), use -> compile(use.javaClass, type));
        try {
            append.invokeExact(struct, value);
        } catch (Throwable e) {
            throw Handles.unchecked(e);
        }
    }

    /** The struct may stand for the object's own class, or for a sealed type above it. */
    private static MethodHandle compile(Class<?> javaClass, StructType type) {
        try {
            return Appenders.of(
                    SchemaFit.struct(RecordType.of(javaClass).shape(), type), type.fields(), VectorBuilder.class);
        } catch (SchemaException problem) {
            List<Class<?>> supertypes = new ArrayList<>(List.of(javaClass.getInterfaces()));
            supertypes.add(javaClass.getSuperclass());
            for (Class<?> supertype : supertypes) {
                try {
                    if (supertype != null && !SealedTypes.permitted(supertype).isEmpty()) {
                        return compile(supertype, type);
                    }
                } catch (SchemaException another) {
                    problem.addSuppressed(another);
                }
            }
            throw problem;
        }
    }
}
