package dev.inlay.record;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The builder that a constructor takes as its only parameter.
 *
 * @param create the builder's constructor without parameters
 * @param fields by the name of each field that the constructor copies, the builder's field that it comes from
 */
record BuilderClass(Constructor<?> create, Map<String, Field> fields) {
    /** Null unless the constructor copies fields from an object of another class that can be made empty. */
    static @Nullable BuilderClass of(Constructor<?> constructor) {
        Class<?> type = constructor.getParameterCount() == 1 ? constructor.getParameterTypes()[0] : Object.class;
        if (JavaShapes.isOfTheJdk(type)
                || Modifier.isAbstract(type.getModifiers())
                || type == constructor.getDeclaringClass()) {
            return null;
        }
        try {
            Map<String, Field> fields = new LinkedHashMap<>();
            for (Map.Entry<String, String> copy :
                    ConstructorCode.copiedFields(constructor).entrySet()) {
                Field source = type.getDeclaredField(copy.getValue());
                if (!fields.containsValue(source)
                        && (!Modifier.isFinal(source.getModifiers()) || Container.of(source.getType()) != null)) {
                    fields.put(copy.getKey(), source);
                }
            }
            return fields.isEmpty() ? null : new BuilderClass(type.getDeclaredConstructor(), fields);
        } catch (NoSuchFieldException | NoSuchMethodException notABuilder) {
            return null;
        }
    }

    /** Turns the handle of the constructor into one that takes the values of the fields, in their order. */
    MethodHandle around(MethodHandle constructor, Access access) {
        Class<?> builder = create.getDeclaringClass();
        List<Class<?>> values =
                fields.values().stream().<Class<?>>map(Field::getType).toList();
        MethodHandle build = MethodHandles.dropArguments(constructor, 1, values);
        List<MethodHandle> steps = new ArrayList<>();
        for (Field field : fields.values()) {
            MethodHandle set = Assembler.setter(field, access).asType(methodType(void.class, builder, field.getType()));
            steps.add(MethodHandles.permuteArguments(
                    set, build.type().changeReturnType(void.class), 0, steps.size() + 1));
        }
        return MethodHandles.foldArguments(
                MethodHandles.foldArguments(build, Handles.inOrder(steps)), access.handle(create));
    }
}
