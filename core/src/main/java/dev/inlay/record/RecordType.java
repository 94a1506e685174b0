package dev.inlay.record;

import dev.inlay.SchemaException;
import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchBuilder;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The mapping of one record class, compiled once. Safe to share between threads. */
public final class RecordType<T> implements ObjectModel<T> {
    /** The mappings of each record class, by the caller's class, so that no caller gains the access of another. */
    private static final ClassValue<Map<Class<?>, RecordType<?>>> COMPILED = new ClassValue<>() {
        @Override
        protected Map<Class<?>, RecordType<?>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>(2);
        }
    };

    private final JavaShape.Struct shape;

    /** Made on first use: a class may be fit for reading only. A race merely repeats the work. */
    private @Nullable Writing writing;

    private record Writing(Schema schema, MethodHandle append) {}

    private RecordType(JavaShape.Struct shape) {
        this.shape = shape;
    }

    /**
     * The mapping of a record on the class path, or in a package that is open to {@code dev.inlay.core}.
     *
     * @throws SchemaException if a component has an unsupported or recursive type
     */
    public static <T> RecordType<T> of(Class<T> type) {
        return of(type, MethodHandles.lookup());
    }

    /** The mapping of a record that {@code lookup}, usually {@code MethodHandles.lookup()}, has access to. */
    @SuppressWarnings("unchecked")
    public static <T> RecordType<T> of(Class<T> type, Lookup lookup) {
        if (!lookup.hasFullPrivilegeAccess()) {
            return new RecordType<>(JavaShapes.of(type, lookup));
        }
        Map<Class<?>, RecordType<?>> byCaller = COMPILED.get(type);
        RecordType<?> compiled = byCaller.get(lookup.lookupClass());
        if (compiled == null) {
            compiled = new RecordType<>(JavaShapes.of(type, lookup));
            byCaller.put(lookup.lookupClass(), compiled);
        }
        return (RecordType<T>) compiled;
    }

    /**
     * The schema that these records are written with.
     *
     * @throws SchemaException if a {@code BigDecimal} lacks {@link Decimal}
     */
    @Override
    public Schema schema() {
        return writing().schema();
    }

    private Writing writing() {
        Writing result = writing;
        if (result == null) {
            result = new Writing(Schema.of(shape.type("").fields()), Appenders.of(shape));
            writing = result;
        }
        return result;
    }

    @Override
    public void appendValues(T record, BatchBuilder builder) {
        Writing compiled = writing();
        if (!compiled.schema().equals(builder.schema())) {
            throw new SchemaException("The builder is not for the schema of " + this);
        }
        try {
            compiled.append().invokeExact(builder, (Object) record);
        } catch (Throwable e) {
            throw Handles.unchecked(e);
        }
    }

    @Override
    public Binding<T> bind(Schema schema, Footers footers) {
        return new RecordBinding<>(shape, schema);
    }

    /** A mapper for batches of {@code schema}, which may have columns that the records do not name. */
    public RecordMapper<T> mapper(Schema schema) {
        return new RecordBinding<T>(shape, schema).mapper(schema);
    }

    @Override
    public String toString() {
        return shape.javaClass().getName();
    }
}
