package dev.inlay.record;

import dev.inlay.InvalidValueException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Calls a class's constructor and setters on each slot of an array per component, through one composed method handle. */
final class Assembler {
    private final MethodHandle constructor;

    /** The properties that go to the constructor and the setters; null if it takes all components as one array. */
    private final @Nullable List<Property> properties;

    /** The setters of those properties that have one, in order. */
    private final List<MethodHandle> setters;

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

    private Assembler(MethodHandle constructor, @Nullable List<Property> properties, List<MethodHandle> setters) {
        this.constructor = constructor;
        this.properties = properties;
        this.setters = setters;
    }

    static Assembler of(ObjectClass members, Access access) {
        List<MethodHandle> setters = new ArrayList<>();
        int arguments = 0;
        for (Property property : members.properties()) {
            if (property.setter() != null) {
                setters.add(setter(property.setter(), access));
            }
            arguments += property.parameter() < 0 ? 0 : 1;
        }
        MethodHandle constructor = access.handle(members.constructor());
        if (members.builder() != null) {
            constructor = members.builder().around(constructor, access);
        }
        if (constructor.type().parameterCount() > arguments) {
            // Kotlin adds a marker, which is always null, to a constructor that takes a value class.
            constructor = MethodHandles.insertArguments(constructor, arguments, (Object) null);
        }
        return new Assembler(constructor, members.properties(), setters);
    }

    /** Calls a method, sets a field, or fills the container in a final field. */
    static MethodHandle setter(Member member, Access access) {
        if (member instanceof Field && Modifier.isFinal(member.getModifiers())) {
            MethodHandle fill = Handles.find(MethodHandles.lookup(), "fill", void.class, Object.class, Object.class);
            return MethodHandles.filterArguments(
                    fill, 0, access.handle(member).asType(MethodType.genericMethodType(1)));
        }
        return access.setter(member);
    }

    @SuppressWarnings("unchecked")
    static void fill(Object container, Object content) {
        if (container.equals(content)) {
            // It may be a constant or a view, which cannot be changed.
            return;
        } else if (container instanceof Map<?, ?> map) {
            map.clear();
            ((Map<Object, Object>) map).putAll((Map<?, ?>) content);
        } else {
            ((Collection<?>) container).clear();
            ((Collection<Object>) container).addAll((Collection<?>) content);
        }
    }

    /** An assembler that passes the components, none of them a primitive, to a factory as one array. */
    static Assembler collecting(MethodHandle factory) {
        return new Assembler(factory.asType(MethodType.methodType(Object.class, Object[].class)), null, List.of());
    }

    /** Why no object could be made, given what the loop caught. */
    String problem(Class<?> javaClass, @Nullable Throwable thrown) {
        if (properties == null) {
            return thrown instanceof InvalidValueException
                    ? String.valueOf(thrown.getMessage())
                    : "the value makes no " + javaClass.getSimpleName() + ": " + thrown;
        }
        return (setters.isEmpty() ? "the constructor" : "the constructor or a setter") + " of "
                + javaClass.getSimpleName() + " threw " + thrown;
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
        if (properties == null) {
            return MethodHandles.filterArguments(
                    constructor, 0, Handles.find(MethodHandles.lookup(), "objectsAt", Object[].class, Cursor.class));
        }
        MethodType type = constructor.type();
        MethodHandle[] loads = new MethodHandle[type.parameterCount()];
        List<MethodHandle> steps = new ArrayList<>();
        List<Member> members = new ArrayList<>();
        int first = 0;
        for (int i = 0; i < properties.size(); i++) {
            int parameter = properties.get(i).parameter();
            Class<?> declared = properties.get(i).type().raw();
            Class<?> loaded = declared.isPrimitive() ? declared : Object.class;
            if (parameter >= 0) {
                type = type.changeParameterType(parameter, loaded);
                loads[parameter] = load(loaded, i);
            }
            Member member = properties.get(i).setter();
            if (member != null) {
                MethodHandle setter =
                        setters.get(steps.size()).asType(MethodType.methodType(void.class, Object.class, loaded));
                // A setter without a field may round or split its value into other properties, so theirs come after it.
                int place = properties.get(i).hasField() ? steps.size() : first++;
                steps.add(place, MethodHandles.filterArguments(setter, 1, load(loaded, i)));
                members.add(place, member);
            }
        }
        MethodHandle create = MethodHandles.permuteArguments(
                MethodHandles.filterArguments(constructor.asType(type.changeReturnType(Object.class)), 0, loads),
                MethodType.methodType(Object.class, Cursor.class),
                new int[loads.length]);
        if (steps.isEmpty()) {
            return create;
        }
        repeatAssignments(steps, members);
        MethodHandle same = MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, Cursor.class);
        return MethodHandles.foldArguments(MethodHandles.foldArguments(same, Handles.inOrder(steps)), create);
    }

    /** A setter may change other fields too, such as the time of the last update, so the ones before it are set again. */
    private static void repeatAssignments(List<MethodHandle> steps, List<Member> setters) {
        Set<Member> plain = AccessorCode.onlyAssigning(setters);
        int last = setters.size() - 1;
        while (last >= 0 && plain.contains(setters.get(last))) {
            last--;
        }
        for (int i = 0; i < last; i++) {
            if (plain.contains(setters.get(i))) {
                steps.add(steps.get(i));
            }
        }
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

    static Object[] objectsAt(Cursor cursor) {
        Object[] values = new Object[cursor.columns.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = objectAt(i, cursor);
        }
        return values;
    }
}
