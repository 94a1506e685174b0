package dev.inlay.record;

import dev.inlay.SchemaException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A class as its properties, and the constructor that takes those without a setter.
 *
 * @param builder what the constructor takes them in, unless it takes them as parameters
 */
record ObjectClass(Constructor<?> constructor, @Nullable BuilderClass builder, List<Property> properties) {
    static ObjectClass of(DeclaredType type) {
        return type.raw().isRecord() ? ofRecord(type) : new ClassMembers(type).resolve();
    }

    private static ObjectClass ofRecord(DeclaredType type) {
        Class<?> raw = type.raw();
        RecordComponent[] components = raw.getRecordComponents();
        Class<?>[] erased = new Class<?>[components.length];
        for (int i = 0; i < erased.length; i++) {
            erased[i] = components[i].getType();
        }
        try {
            Constructor<?> canonical = raw.getDeclaredConstructor(erased);
            Parameter[] parameters = canonical.getParameters();
            KotlinClass kotlin = KotlinClass.of(raw);
            Map<Type, DeclaredType> bindings = type.arguments().isEmpty() ? Map.of() : type.bindings();
            List<Property> properties = new ArrayList<>();
            for (int i = 0; i < components.length; i++) {
                RecordComponent component = components[i];
                String name = component.getName();
                List<AnnotatedElement> places =
                        List.of(component, component.getAccessor(), parameters[i], raw.getDeclaredField(name));
                List<Annotation> annotations = Annotations.on(raw.getSimpleName() + "." + name, places);
                DeclaredType declared = DeclaredType.of(component.getAnnotatedType(), bindings);
                declared = kotlin == null ? declared : kotlin.refine(name, declared);
                properties.add(new Property(name, declared, annotations, component.getAccessor(), null, i, true));
            }
            return new ObjectClass(canonical, null, properties);
        } catch (NoSuchMethodException | NoSuchFieldException e) {
            throw new SchemaException("The record " + raw.getName() + " lacks a member; was its jar shrunk?", e);
        }
    }
}
