package dev.inlay.record;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A type as the source code has it, with type variables replaced by their arguments.
 *
 * @param arguments the type arguments, or an array's element type
 * @param annotations those on this use of the type; of two of a kind, the first counts
 * @param nonNull whether Kotlin declares it without a question mark
 * @param variable the name of the type variable that this stands for, if no argument is known for it
 */
record DeclaredType(
        Class<?> raw,
        List<DeclaredType> arguments,
        List<Annotation> annotations,
        boolean nonNull,
        @Nullable String variable) {
    /** A class without type arguments. */
    static DeclaredType of(Class<?> raw) {
        return new DeclaredType(
                raw, raw.isArray() ? List.of(of(raw.getComponentType())) : List.of(), List.of(), false, null);
    }

    static DeclaredType of(AnnotatedType type, Map<Type, DeclaredType> bindings) {
        List<Annotation> annotations = List.of(type.getAnnotations());
        if (type instanceof AnnotatedWildcardType wildcard) {
            return of(wildcard.getAnnotatedUpperBounds()[0], bindings).annotated(annotations);
        } else if (type instanceof AnnotatedArrayType array) {
            DeclaredType element = of(array.getAnnotatedGenericComponentType(), bindings);
            return new DeclaredType(element.raw.arrayType(), List.of(element), annotations, false, null);
        } else if (type instanceof AnnotatedParameterizedType generic) {
            List<DeclaredType> arguments = new ArrayList<>();
            for (AnnotatedType argument : generic.getAnnotatedActualTypeArguments()) {
                arguments.add(of(argument, bindings));
            }
            Class<?> raw = (Class<?>) ((ParameterizedType) type.getType()).getRawType();
            return new DeclaredType(raw, arguments, annotations, false, null);
        } else if (type.getType() instanceof TypeVariable<?> variable) {
            return bindings.getOrDefault(variable, unknown(variable)).annotated(annotations);
        }
        return of((Class<?>) type.getType()).annotated(annotations);
    }

    private static DeclaredType unknown(TypeVariable<?> variable) {
        return new DeclaredType(Object.class, List.of(), List.of(), false, variable.getName());
    }

    /** The same with more annotations, which take precedence. */
    DeclaredType annotated(List<Annotation> nearer) {
        List<Annotation> all = new ArrayList<>(nearer);
        all.addAll(annotations);
        return new DeclaredType(raw, arguments, all, nonNull, variable);
    }

    /** The same, with the annotations that another declaration of this type has at any depth. */
    DeclaredType merged(DeclaredType other) {
        List<DeclaredType> both = new ArrayList<>(arguments);
        for (int i = 0; both.size() == other.arguments.size() && i < both.size(); i++) {
            both.set(i, both.get(i).merged(other.arguments.get(i)));
        }
        return new DeclaredType(raw, both, other.annotations, nonNull, variable).annotated(annotations);
    }

    /** The arguments for the type variables of this class and of all its supertypes. */
    Map<Type, DeclaredType> bindings() {
        Map<Type, DeclaredType> bindings = new HashMap<>();
        bind(bindings);
        return bindings;
    }

    private void bind(Map<Type, DeclaredType> bindings) {
        for (int i = 0; i < arguments.size(); i++) {
            bindings.put(raw.getTypeParameters()[i], arguments.get(i));
        }
        if (!raw.isRecord() && raw.getSuperclass() != null) {
            of(raw.getAnnotatedSuperclass(), bindings).bind(bindings);
        }
        for (AnnotatedType implemented : raw.getAnnotatedInterfaces()) {
            of(implemented, bindings).bind(bindings);
        }
    }

    /** A subtype with the arguments that this type implies: {@code Ok<String>} for {@code Result<String>}. */
    DeclaredType subtype(Class<?> subclass) {
        Map<Type, DeclaredType> passedOn = of(subclass).bindings();
        Map<String, DeclaredType> implied = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            DeclaredType pattern = passedOn.get(raw.getTypeParameters()[i]);
            if (pattern != null) {
                pattern.match(arguments.get(i), implied);
            }
        }
        List<DeclaredType> own = new ArrayList<>();
        for (TypeVariable<?> parameter : subclass.getTypeParameters()) {
            own.add(implied.getOrDefault(parameter.getName(), unknown(parameter)));
        }
        return new DeclaredType(subclass, own, List.of(), false, null);
    }

    private void match(DeclaredType actual, Map<String, DeclaredType> implied) {
        if (variable != null) {
            implied.put(variable, actual);
        }
        for (int i = 0; i < Math.min(arguments.size(), actual.arguments.size()); i++) {
            arguments.get(i).match(actual.arguments.get(i), implied);
        }
    }

    @Override
    public String toString() {
        if (variable != null || raw.isArray()) {
            return variable != null ? variable : arguments.get(0) + "[]";
        }
        StringJoiner text = new StringJoiner(", ", "<", ">").setEmptyValue("");
        for (DeclaredType argument : arguments) {
            text.add(argument.toString());
        }
        return raw.getName() + text;
    }
}
