package dev.inlay.record;

import static java.lang.invoke.MethodType.methodType;

import dev.inlay.SchemaException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The members of a class that go by the name of one property. Those of a subclass come before those that they override. */
final class Accessors {
    final String name;
    final @Nullable Field field;
    final List<Method> getters = new ArrayList<>();
    final List<Method> setters = new ArrayList<>();

    /** Of all constructors, since an annotation counts wherever it stands. */
    final List<Parameter> parameters = new ArrayList<>();

    private final Map<Type, DeclaredType> bindings;

    Accessors(String name, @Nullable Field field, Map<Type, DeclaredType> bindings) {
        this.name = name;
        this.field = field;
        this.bindings = bindings;
    }

    List<Annotation> annotations(String label) {
        List<AnnotatedElement> places = new ArrayList<>(parameters);
        if (field != null) {
            places.add(field);
        }
        places.addAll(getters);
        for (Method setter : setters) {
            places.addAll(List.of(setter, setter.getParameters()[0]));
        }
        return Annotations.on(label, places);
    }

    boolean isIgnored(String label) {
        return (field != null && Modifier.isTransient(field.getModifiers()))
                || Annotations.find(annotations(label), Ignored.class) != null;
    }

    /** Whether the value can be given after construction. */
    boolean isSettable() {
        return setter(type(null)) != null;
    }

    /** Whether it is a collection or a map in a final field, which can be filled though it cannot be replaced. */
    boolean isFinalContainer() {
        return field != null && Modifier.isFinal(field.getModifiers()) && Container.of(field.getType()) != null;
    }

    /** Whether it can be given without reaching past the class's own methods. */
    boolean hasSetter() {
        Member setter = setter(type(null));
        return setter instanceof Method || (setter != null && !Modifier.isPrivate(setter.getModifiers()));
    }

    /** Whether what can be read from an object can be passed for this parameter. */
    boolean suits(Parameter parameter) {
        return getter(type(parameter)) != null;
    }

    /** Whether the property's values can be put in this field of a builder. */
    boolean suits(Field source) {
        return fits(type(null), resolve(source.getAnnotatedType()));
    }

    /**
     * The property, whose value goes to the constructor at {@code position}, or to a setter if that is -1.
     *
     * @param parameter null unless the constructor takes the value as a parameter
     * @param setAgain whether the constructor may change the value, so that it is also set where that is possible
     */
    Property property(String label, @Nullable Parameter parameter, int position, boolean setAgain) {
        DeclaredType type = type(parameter);
        Member getter = getter(type);
        if (getter == null) {
            throw new SchemaException(label + " has no getter of type " + type + "; add one, or mark it @Ignored");
        }
        List<AnnotatedType> others = new ArrayList<>();
        parameters.forEach(each -> others.add(each.getAnnotatedType()));
        getters.forEach(each -> others.add(each.getAnnotatedReturnType()));
        setters.forEach(each -> others.add(each.getAnnotatedParameterTypes()[0]));
        if (field != null) {
            others.add(field.getAnnotatedType());
        }
        for (AnnotatedType other : others) {
            type = type.merged(resolve(other));
        }
        KotlinClass kotlin = KotlinClass.of((field != null ? field : getter).getDeclaringClass());
        type = kotlin == null ? type : kotlin.refine(name, type);
        Member setter = position < 0 || setAgain ? setter(type) : null;
        if (position < 0 && setter == null) {
            // The container in a final field is filled, so it cannot become null.
            setter = field;
            type = new DeclaredType(type.raw(), type.arguments(), type.annotations(), true, type.variable());
        }
        return new Property(name, type, annotations(label), getter, setter, position, field != null);
    }

    /** A getter may differ from the field, as one that wraps it in an Optional does; it counts if a setter agrees. */
    private DeclaredType type(@Nullable Parameter parameter) {
        if (parameter != null) {
            DeclaredType taken = resolve(parameter.getAnnotatedType());
            // The field is the more exact: Kotlin leaves the type arguments off some constructors.
            DeclaredType held = field == null ? taken : resolve(field.getAnnotatedType());
            return fits(held, taken) ? held : taken;
        }
        Method getter = bestGetter();
        DeclaredType returned = getter == null ? null : resolve(getter.getAnnotatedReturnType());
        if (returned != null && (field == null || setter(returned) instanceof Method)) {
            return returned;
        }
        return resolve(field != null ? field.getAnnotatedType() : setters.get(0).getAnnotatedParameterTypes()[0]);
    }

    /** One of the field's own type comes first, and {@code getX()} before {@code x()}, which may be any operation. */
    private @Nullable Method bestGetter() {
        Class<?> held = field == null ? null : resolve(field.getAnnotatedType()).raw();
        return getters.stream()
                .filter(each -> !hidesNull(each, held))
                .min(Comparator.comparing((Method each) ->
                                resolve(each.getAnnotatedReturnType()).raw() != held)
                        .thenComparing(each -> each.getName().equals(name)))
                .orElse(null);
    }

    /** Whether it returns a primitive for a box, and no setter says that the property is that primitive. */
    private boolean hidesNull(Method getter, @Nullable Class<?> held) {
        Class<?> returned = getter.getReturnType();
        return returned.isPrimitive()
                && held == methodType(returned).wrap().returnType()
                && setters.stream().noneMatch(setter -> setter.getParameterTypes()[0] == returned);
    }

    private @Nullable Member getter(DeclaredType type) {
        Method getter = bestGetter();
        if (getter != null && fits(resolve(getter.getAnnotatedReturnType()), type)) {
            return getter;
        }
        return field != null && fits(resolve(field.getAnnotatedType()), type) ? field : null;
    }

    private @Nullable Member setter(DeclaredType type) {
        Method wider = null;
        for (Method setter : setters) {
            DeclaredType taken = resolve(setter.getAnnotatedParameterTypes()[0]);
            if (taken.raw() == type.raw()) {
                return setter;
            }
            wider = wider == null && fits(type, taken) ? setter : wider;
        }
        boolean assignable = field != null
                && !Modifier.isFinal(field.getModifiers())
                && fits(type, resolve(field.getAnnotatedType()));
        return wider == null && assignable ? field : wider;
    }

    private static boolean fits(DeclaredType value, DeclaredType place) {
        return place.raw().isAssignableFrom(value.raw())
                || place.raw() == methodType(value.raw()).wrap().returnType();
    }

    private DeclaredType resolve(AnnotatedType type) {
        return DeclaredType.of(type, bindings);
    }
}
