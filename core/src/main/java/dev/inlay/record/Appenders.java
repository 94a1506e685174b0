package dev.inlay.record;

import static java.lang.invoke.MethodType.methodType;

import dev.inlay.record.JavaShape.Component;
import dev.inlay.record.JavaShape.Slot;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.VectorBuilder;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Composes the one method handle that takes a record apart into a {@link BatchBuilder}, from the steps below. */
final class Appenders {
    private Appenders() {}

    /** A handle of type {@code (BatchBuilder, Object)void} that gives every column its value. */
    static MethodHandle of(JavaShape.Struct row) {
        return components(row, BatchBuilder.class);
    }

    private static MethodHandle components(JavaShape.Struct struct, Class<?> parent) {
        MethodHandle child = Handles.find(MethodHandles.lookup(), "child", VectorBuilder.class, int.class, parent);
        List<MethodHandle> steps = new ArrayList<>();
        for (Component component : struct.components()) {
            MethodHandle append = slot(component.slot());
            MethodHandle getter =
                    component.getter().asType(methodType(append.type().parameterType(1), Object.class));
            steps.add(MethodHandles.filterArguments(
                    append, 0, MethodHandles.insertArguments(child, 0, steps.size()), getter));
        }
        return inOrder(steps);
    }

    /** A balanced tree, so that a wide record stays within the depth that the JIT inlines. */
    private static MethodHandle inOrder(List<MethodHandle> steps) {
        int half = steps.size() / 2;
        return half == 0
                ? steps.get(0)
                : MethodHandles.foldArguments(
                        inOrder(steps.subList(half, steps.size())), inOrder(steps.subList(0, half)));
    }

    /** A handle of type {@code (VectorBuilder, X)void}, where X is a primitive or {@code Object}. */
    private static MethodHandle slot(Slot slot) {
        JavaShape shape = slot.shape();
        MethodHandle append;
        if (shape instanceof JavaShape.Leaf leaf) {
            append = leaf(leaf, slot.label());
        } else if (shape instanceof JavaShape.Struct struct) {
            append = around("struct", components(struct, VectorBuilder.class));
        } else if (shape instanceof JavaShape.Entries entries) {
            append = around("map", slot(entries.key()), slot(entries.value()));
        } else {
            JavaShape.Sequence sequence = (JavaShape.Sequence) shape;
            append = sequence.javaClass().isArray()
                    ? step("array", Object.class)
                    : around("collection", slot(sequence.element()));
        }
        return slot.optional() ? around("optional", append) : append;
    }

    private static MethodHandle leaf(JavaShape.Leaf leaf, String label) {
        if (leaf.truncate()) {
            MethodHandle truncated = Handles.find(
                    MethodHandles.lookup(), "truncated", void.class, int.class, VectorBuilder.class, Object.class);
            return MethodHandles.insertArguments(
                    truncated, 0, leaf.type(label).unit().nanos());
        } else if (!leaf.javaClass().isPrimitive()) {
            return step("value", Object.class);
        }
        Class<?> stored = PrimitiveMapper.storedAs(leaf.javaClass());
        return step("value", stored == int.class ? long.class : stored);
    }

    private static MethodHandle step(String name, Class<?> value) {
        return Handles.find(MethodHandles.lookup(), name, void.class, VectorBuilder.class, value);
    }

    /** The step of this name, bound to the handles for what it contains. */
    private static MethodHandle around(String name, MethodHandle... inner) {
        List<Class<?>> parameters = new ArrayList<>(List.of(VectorBuilder.class, Object.class));
        for (int i = 0; i < inner.length; i++) {
            parameters.add(0, MethodHandle.class);
        }
        MethodHandle step = Handles.find(MethodHandles.lookup(), name, void.class, parameters.toArray(new Class<?>[0]));
        return MethodHandles.insertArguments(step, 0, (Object[]) inner);
    }

    // Builders are called from plain methods, whose call sites the JIT profiles, rather than by virtual handles.

    static VectorBuilder child(int index, BatchBuilder row) {
        return row.column(index);
    }

    static VectorBuilder child(int index, VectorBuilder struct) {
        return struct.child(index);
    }

    static void value(VectorBuilder builder, boolean value) {
        builder.appendBoolean(value);
    }

    static void value(VectorBuilder builder, long value) {
        builder.appendLong(value);
    }

    static void value(VectorBuilder builder, float value) {
        builder.appendFloat(value);
    }

    static void value(VectorBuilder builder, double value) {
        builder.appendDouble(value);
    }

    static void value(VectorBuilder builder, @Nullable Object value) {
        builder.append(value);
    }

    @SuppressWarnings({"JavaInstantGetSecondsGetNano", "JavaLocalTimeGetNano", "JavaLocalDateTimeGetNano"})
    static void truncated(int unitNanos, VectorBuilder builder, @Nullable Object value) {
        if (value instanceof Instant instant) {
            builder.appendInstant(instant.minusNanos(instant.getNano() % unitNanos));
        } else if (value instanceof LocalDateTime dateTime) {
            builder.appendDateTime(dateTime.minusNanos(dateTime.getNano() % unitNanos));
        } else if (value instanceof LocalTime time) {
            builder.appendTime(time.minusNanos(time.getNano() % unitNanos));
        } else {
            builder.append(value);
        }
    }

    @SuppressWarnings("NullableOptional")
    static void optional(MethodHandle content, VectorBuilder builder, @Nullable Object value) throws Throwable {
        Object unwrapped = value == null ? null : ((Optional<?>) value).orElse(null);
        content.invokeExact(builder, unwrapped);
    }

    static void struct(MethodHandle components, VectorBuilder builder, @Nullable Object value) throws Throwable {
        if (value == null) {
            builder.appendNull();
            return;
        }
        components.invokeExact(builder, value);
        builder.endValue();
    }

    static void collection(MethodHandle element, VectorBuilder builder, @Nullable Object value) throws Throwable {
        if (value == null) {
            builder.appendNull();
            return;
        }
        VectorBuilder elements = builder.child(0);
        for (Object each : (Collection<?>) value) {
            element.invokeExact(elements, each);
        }
        builder.endValue();
    }

    static void map(MethodHandle key, MethodHandle mapped, VectorBuilder builder, @Nullable Object value)
            throws Throwable {
        if (value == null) {
            builder.appendNull();
            return;
        }
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            key.invokeExact(builder.child(0), (Object) entry.getKey());
            mapped.invokeExact(builder.child(1), (Object) entry.getValue());
        }
        builder.endValue();
    }

    /** Every element fits, since the column's type was made for the array's. */
    static void array(VectorBuilder builder, @Nullable Object value) {
        if (value == null) {
            builder.appendNull();
            return;
        }
        VectorBuilder elements = builder.child(0);
        if (value instanceof float[] floats) {
            elements.appendRows(FloatVector.of(floats), 0, floats.length);
        } else if (value instanceof double[] doubles) {
            elements.appendRows(DoubleVector.of(doubles), 0, doubles.length);
        } else if (value instanceof int[] ints) {
            elements.appendRows(IntVector.of(ints), 0, ints.length);
        } else if (value instanceof long[] longs) {
            elements.appendRows(LongVector.of(longs), 0, longs.length);
        } else if (value instanceof boolean[] booleans) {
            elements.appendRows(BooleanVector.of(booleans), 0, booleans.length);
        } else if (value instanceof short[] shorts) {
            for (short each : shorts) {
                elements.appendLong(each);
            }
        } else {
            for (char each : (char[]) value) {
                elements.appendLong(each);
            }
        }
        builder.endValue();
    }
}
