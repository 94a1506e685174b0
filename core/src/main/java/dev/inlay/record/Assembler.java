package dev.inlay.record;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Calls a record's constructor on one slot of an array per component. That is one method handle: once it is hot, the JVM
 * compiles it as a constant, with every load and the constructor inlined, however many record classes there are.
 */
final class Assembler {
    private final MethodHandle constructor;

    /** Made on first use, since a class may only ever be written. A race merely repeats the work. */
    private @Nullable MethodHandle handle;

    /** The arrays that {@link ColumnMapper#map} returned, and the position in them. */
    static final class Cursor {
        final Object[] columns;
        int slot;
        int from;

        Cursor(int components) {
            columns = new Object[components];
        }
    }

    Assembler(MethodHandle constructor) {
        this.constructor = constructor;
    }

    /** The handle, of type {@code (Cursor)Object}. */
    MethodHandle handle() {
        MethodHandle result = handle;
        if (result == null) {
            MethodHandle[] loads = new MethodHandle[constructor.type().parameterCount()];
            for (int i = 0; i < loads.length; i++) {
                loads[i] = load(constructor.type().parameterType(i), i);
            }
            result = MethodHandles.permuteArguments(
                    MethodHandles.filterArguments(
                            constructor.asType(constructor.type().changeReturnType(Object.class)), 0, loads),
                    MethodType.methodType(Object.class, Cursor.class),
                    new int[loads.length]);
            handle = result;
        }
        return result;
    }

    private static MethodHandle load(Class<?> type, int component) {
        Class<?> stored = type.isPrimitive() ? PrimitiveMapper.storedAs(type) : Object.class;
        String name = (type.isPrimitive() ? stored.getName() : "object") + "At";
        MethodHandle load = Handles.find(MethodHandles.lookup(), name, stored, int.class, Cursor.class);
        return MethodHandles.explicitCastArguments(
                MethodHandles.insertArguments(load, 0, component), MethodType.methodType(type, Cursor.class));
    }

    static boolean booleanAt(int component, Cursor cursor) {
        return ((boolean[]) cursor.columns[component])[cursor.slot];
    }

    static int intAt(int component, Cursor cursor) {
        return ((int[]) cursor.columns[component])[cursor.slot];
    }

    static long longAt(int component, Cursor cursor) {
        return ((long[]) cursor.columns[component])[cursor.slot];
    }

    static float floatAt(int component, Cursor cursor) {
        return ((float[]) cursor.columns[component])[cursor.slot];
    }

    static double doubleAt(int component, Cursor cursor) {
        return ((double[]) cursor.columns[component])[cursor.slot];
    }

    static Object objectAt(int component, Cursor cursor) {
        return ((Object[]) cursor.columns[component])[cursor.slot - cursor.from];
    }
}
