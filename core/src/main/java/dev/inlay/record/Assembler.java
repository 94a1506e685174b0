package dev.inlay.record;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Calls a record's constructor on each slot of an array per component, through one composed method handle. */
final class Assembler {
    private final MethodHandle constructor;

    /** Made on first use, since a class may only ever be written. A race merely repeats the work. */
    private @Nullable Loop loop;

    /** Makes records from the arrays that {@link ColumnMapper#map} returned. */
    interface Loop {
        /** Throws a {@link MappingFailure} without a message if the constructor throws. */
        Object[] assemble(Object[] columns, int from, int to, long @Nullable [] present);
    }

    /** The place of one record in the arrays, as the single argument of the handle. The JIT does not allocate it. */
    @SuppressWarnings("ArrayRecordComponent")
    record Cursor(Object[] columns, int slot, int index) {}

    Assembler(MethodHandle constructor) {
        this.constructor = constructor;
    }

    Loop loop() {
        Loop result = loop;
        if (result == null) {
            // Tools that shrink a jar keep only the classes that code refers to, so the name is not written as text.
            String name = "/" + AssemblyLoop.class.getName().replace('.', '/') + ".class";
            try (InputStream template = AssemblyLoop.class.getResourceAsStream(name)) {
                Class<?> copy = MethodHandles.lookup()
                        .defineHiddenClassWithClassData(template.readAllBytes(), handle(), true)
                        .lookupClass();
                result = copy.asSubclass(Loop.class).getDeclaredConstructor().newInstance();
            } catch (IOException | ReflectiveOperationException e) {
                throw new LinkageError("Cannot copy AssemblyLoop", e);
            }
            loop = result;
        }
        return result;
    }

    /** The handle, of type {@code (Cursor)Object}. */
    private MethodHandle handle() {
        MethodType type = constructor.type();
        MethodHandle[] loads = new MethodHandle[type.parameterCount()];
        for (int i = 0; i < loads.length; i++) {
            loads[i] = load(type.parameterType(i), i);
        }
        return MethodHandles.permuteArguments(
                MethodHandles.filterArguments(constructor.asType(type.changeReturnType(Object.class)), 0, loads),
                MethodType.methodType(Object.class, Cursor.class),
                new int[loads.length]);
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
        return ((Object[]) cursor.columns[component])[cursor.index];
    }
}
