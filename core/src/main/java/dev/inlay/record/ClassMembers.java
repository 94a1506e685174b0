package dev.inlay.record;

import dev.inlay.SchemaException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the properties of a bean, a class with an all-arguments constructor or a Kotlin class. It starts from the fields,
 * so that the columns keep their order and no state is left out unnoticed.
 */
final class ClassMembers {
    private final Class<?> javaClass;
    private final Map<Type, DeclaredType> bindings;
    private final @Nullable KotlinClass kotlin;
    private final Map<String, Accessors> withField = new LinkedHashMap<>();

    /** Sorted, since reflection gives methods in no fixed order. */
    private final Map<String, Accessors> withoutField = new TreeMap<>();

    /**
     * A constructor, and for each parameter its property, or null where that is not certain.
     *
     * @param byNameOnly the properties whose parameters are known only by name, so that the code may hash or scale them
     * @param builder if not null, the properties are those of its fields
     */
    private record Candidate(
            Constructor<?> constructor,
            List<@Nullable Accessors> takes,
            Set<Accessors> byNameOnly,
            @Nullable BuilderClass builder) {
        boolean leavesUnset(Accessors property) {
            return !takes.contains(property) && !property.isSettable();
        }
    }

    ClassMembers(DeclaredType type) {
        javaClass = type.raw();
        bindings = type.bindings();
        kotlin = KotlinClass.of(javaClass);
    }

    /** Whether a field holds part of an object's value. Compilers and agents begin or divide the names of theirs with a dollar. */
    static boolean holdsState(Field field) {
        return !Modifier.isStatic(field.getModifiers())
                && !field.isSynthetic()
                && field.getName().lastIndexOf('$', field.getName().length() - 2) < 0;
    }

    ObjectClass resolve() {
        if (javaClass.isMemberClass() && !Modifier.isStatic(javaClass.getModifiers())) {
            throw new SchemaException(javaClass.getName() + " is an inner class; declare it static");
        }
        addFields(javaClass);
        addMethods(javaClass);
        List<Candidate> candidates = candidates();
        List<Accessors> all = properties(candidates);
        Candidate chosen = choose(candidates, all);
        Parameter[] parameters = chosen.constructor.getParameters();
        List<Property> properties = new ArrayList<>();
        for (Accessors each : all) {
            int position = chosen.takes.indexOf(each);
            Parameter parameter = position < 0 || chosen.builder != null ? null : parameters[position];
            properties.add(each.property(label(each), parameter, position, chosen.byNameOnly.contains(each)));
        }
        return new ObjectClass(chosen.constructor, chosen.builder, properties);
    }

    private void addFields(Class<?> owner) {
        if (owner.getSuperclass() != null) {
            addFields(owner.getSuperclass());
        }
        for (Field field : owner.getDeclaredFields()) {
            if (!holdsState(field)) {
                continue;
            } else if (JavaShapes.isOfTheJdk(owner)) {
                throw new SchemaException(javaClass.getName() + " extends " + owner.getName()
                        + ", whose fields Inlay cannot reach; give it a converter with RecordType.with");
            }
            Accessors accessors = new Accessors(field.getName(), field, bindings);
            Accessors hidden = withField.put(field.getName(), accessors);
            // In Kotlin this is how a property is overridden.
            if (hidden != null && KotlinClass.of(owner) == null && !hidden.isIgnored(label(hidden))) {
                throw new SchemaException(label(accessors) + " hides a field of a superclass; rename or remove one");
            }
        }
    }

    private void addMethods(Class<?> owner) {
        if (JavaShapes.isOfTheJdk(owner)) {
            return;
        }
        Method[] methods = owner.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::toString));
        for (Method method : methods) {
            if (!method.isSynthetic() && !Modifier.isStatic(method.getModifiers()) && !add(method)) {
                checkUnannotated(method.getName() + "()", Annotations.on(method.getName(), List.of(method)));
            }
        }
        if (owner.getSuperclass() != null) {
            addMethods(owner.getSuperclass());
        }
        for (Class<?> implemented : owner.getInterfaces()) {
            addMethods(implemented);
        }
    }

    /** Adds {@code getX()}, {@code isX()} and {@code setX(v)}, and {@code x()} where there is such a field. */
    private boolean add(Method method) {
        String name = method.getName();
        Class<?> result = method.getReturnType();
        Accessors owner = null;
        if (method.getParameterCount() == 1 && hasPrefix(name, "set")) {
            owner = named(name.substring(3));
            owner.setters.add(method);
        } else if (method.getParameterCount() == 0 && result != void.class) {
            owner = withField.get(name);
            if (owner == null && hasPrefix(name, "get")) {
                owner = named(name.substring(3));
            } else if (owner == null && hasPrefix(name, "is") && (result == boolean.class || result == Boolean.class)) {
                owner = named(name.substring(2));
            }
            if (owner != null) {
                owner.getters.add(method);
            }
        }
        return owner != null;
    }

    private boolean hasPrefix(String name, String prefix) {
        return name.startsWith(prefix)
                && name.length() > prefix.length()
                && name.indexOf('-') < 0 // Kotlin adds a dash and a hash where a value class is involved.
                && (!Character.isLowerCase(name.charAt(prefix.length()))
                        || withField.containsKey(name.substring(prefix.length())));
    }

    /** The property for what follows a prefix. Lombok and Kotlin call the setter of {@code isOpen} {@code setOpen}. */
    private Accessors named(String suffix) {
        String lowered = Character.toLowerCase(suffix.charAt(0)) + suffix.substring(1);
        for (String name : List.of(lowered, suffix, "is" + suffix)) {
            Accessors found = withField.get(name);
            if (found != null) {
                return found;
            }
        }
        boolean acronym = suffix.length() > 1 && Character.isUpperCase(suffix.charAt(1));
        return withoutField.computeIfAbsent(acronym ? suffix : lowered, name -> new Accessors(name, null, bindings));
    }

    private List<Candidate> candidates() {
        List<Candidate> candidates = new ArrayList<>();
        for (Constructor<?> constructor : javaClass.getDeclaredConstructors()) {
            List<String> primary = kotlin == null ? null : kotlin.parameterNames(constructor);
            if (primary != null) {
                return List.of(candidate(constructor, primary));
            }
        }
        for (Constructor<?> constructor : javaClass.getDeclaredConstructors()) {
            if (!constructor.isSynthetic()) {
                candidates.add(candidate(constructor, declaredNames(constructor)));
            }
        }
        candidates.sort(Comparator.comparing((Candidate each) -> -each.takes.size())
                .thenComparing(each -> each.constructor.toString()));
        return candidates;
    }

    private static @Nullable List<String> declaredNames(Constructor<?> constructor) {
        for (Annotation annotation : constructor.getDeclaredAnnotations()) {
            if (annotation.annotationType().getName().equals("java.beans.ConstructorProperties")) {
                List<String> names = List.of(Annotations.texts(annotation, "value"));
                return names.size() == constructor.getParameterCount() ? names : null;
            }
        }
        return null;
    }

    private Candidate candidate(Constructor<?> constructor, @Nullable List<String> names) {
        Parameter[] parameters = constructor.getParameters();
        int count = names == null ? parameters.length : names.size();
        Map<Integer, String> assigned = count == 0 ? Map.of() : ConstructorCode.assignedFields(constructor);
        List<@Nullable Accessors> takes = new ArrayList<>();
        Set<Accessors> byNameOnly = new HashSet<>();
        for (int i = 0; i < count; i++) {
            Parameter parameter = parameters[i];
            Name column = parameter.getAnnotation(Name.class);
            Accessors found = first(
                    names == null ? null : names.get(i),
                    assigned.get(i),
                    parameter.isNamePresent() ? parameter.getName() : null,
                    column == null ? null : column.value());
            boolean certain = found != null && !takes.contains(found) && found.suits(parameter);
            takes.add(certain ? found : null);
            if (found != null && certain) {
                found.parameters.add(parameter);
                if (names == null && !assigned.containsKey(i)) {
                    byNameOnly.add(found);
                }
            } else {
                checkUnannotated("constructor's parameter " + (i + 1), Annotations.on("", List.of(parameter)));
            }
        }
        return new Candidate(constructor, takes, byNameOnly, null);
    }

    private @Nullable Accessors first(@Nullable String... names) {
        for (String name : names) {
            Accessors found = name == null ? null : withField.getOrDefault(name, withoutField.get(name));
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** Leaves out computed getters, and the private fields that lie behind accessors of another name. */
    private List<Accessors> properties(List<Candidate> candidates) {
        List<Accessors> renamed = new ArrayList<>();
        for (Accessors each : withoutField.values()) {
            if (each.getters.isEmpty() || (each.parameters.isEmpty() && !each.isSettable())) {
                checkUnannotated(each.name, each.annotations(label(each)));
            } else if (!each.isIgnored(label(each))) {
                renamed.add(each);
            }
        }
        List<Accessors> all = new ArrayList<>();
        Set<String> backing = new HashSet<>();
        int unseen = 0;
        for (Accessors each : List.copyOf(renamed)) {
            Set<String> read = AccessorCode.fieldsRead(javaClass, each.getters.get(0));
            if (read == null) {
                // Without its code, a getter is taken to have one field behind it.
                unseen++;
            } else if (read.size() == 1
                    && isSpellingOf(each, withField.get(read.iterator().next()))) {
                renamed.remove(each);
            } else {
                backing.addAll(read);
            }
        }
        for (Accessors each : withField.values()) {
            if (each.isIgnored(label(each))) {
                continue;
            }
            if (kotlin != null && kotlin.isData() && !candidates.get(0).takes.contains(each) && !each.isSettable()) {
                // As with copy(), the constructor of a data class computes the values in its body anew.
                checkUnannotated(each.name, each.annotations(label(each)));
            } else if (!isHidden(each)) {
                all.add(each);
            } else if (!backing.contains(each.name) && unseen-- <= 0) {
                throw new SchemaException(label(each) + " is a private field without a getter, so its value would be"
                        + " lost; add a getter, or mark it transient or @Ignored");
            }
        }
        all.addAll(renamed);
        return all;
    }

    /** Whether accessors such as {@code getURL} and {@code setURL} would only repeat the column of the field {@code url}. */
    private boolean isSpellingOf(Accessors pair, @Nullable Accessors field) {
        return field != null
                && field.name.replace("_", "").equalsIgnoreCase(pair.name)
                && !isHidden(field)
                && !field.isIgnored(label(field))
                && pair.parameters.isEmpty()
                && pair.annotations(label(pair)).isEmpty();
    }

    private boolean isHidden(Accessors each) {
        return each.field != null
                && Modifier.isPrivate(each.field.getModifiers())
                && each.getters.isEmpty()
                && each.setters.isEmpty()
                && each.parameters.isEmpty()
                && each.annotations(label(each)).isEmpty()
                && KotlinClass.of(each.field.getDeclaringClass()) == null;
    }

    /**
     * A bean is made as a bean. Otherwise the constructor that takes the most wins, since it may check them. One that may
     * change its arguments is a later choice, then one that leaves a final collection to be filled, then one with a builder.
     */
    private Candidate choose(List<Candidate> candidates, List<Accessors> all) {
        Candidate shortest = candidates.get(candidates.size() - 1);
        if (shortest.takes.isEmpty() && all.stream().allMatch(Accessors::hasSetter)) {
            return shortest;
        }
        List<Candidate> preferred = new ArrayList<>(candidates);
        preferred.sort(Comparator.comparing((Candidate each) -> all.stream().anyMatch(each::leavesUnset))
                .thenComparing(each -> !each.byNameOnly.isEmpty()));
        for (Candidate candidate : preferred) {
            if (problem(candidate, all) == null) {
                return candidate;
            }
        }
        for (Candidate candidate : candidates) {
            Candidate built = withBuilder(candidate.constructor);
            if (built != null && problem(built, all) == null) {
                return built;
            }
        }
        throw new SchemaException(javaClass.getName() + " cannot be constructed: " + problem(candidates.get(0), all)
                + (javaClass.getEnclosingMethod() == null
                        ? ""
                        : ". A class inside a method has hidden parameters; move it out and declare it static"));
    }

    private @Nullable Candidate withBuilder(Constructor<?> constructor) {
        BuilderClass builder = BuilderClass.of(constructor);
        if (builder == null) {
            return null;
        }
        List<@Nullable Accessors> takes = new ArrayList<>();
        builder.fields().forEach((name, source) -> {
            Accessors found = withField.get(name);
            takes.add(found != null && found.suits(source) ? found : null);
        });
        return new Candidate(constructor, takes, Set.of(), builder);
    }

    private String label(Accessors accessors) {
        return javaClass.getSimpleName() + "." + accessors.name;
    }

    private static @Nullable String problem(Candidate candidate, List<Accessors> all) {
        for (int i = 0; i < candidate.takes.size(); i++) {
            Accessors taken = candidate.takes.get(i);
            if (taken != null && !all.contains(taken)) {
                return "its constructor takes '" + taken.name + "', which is left out. Take it off the parameters";
            } else if (taken == null) {
                return "nothing shows which property parameter " + (i + 1) + " of " + candidate.constructor
                        + " is. Name it after its field and compile with -parameters, use @ConstructorProperties,"
                        + " or add a constructor, which may be private, that only assigns the final fields";
            }
        }
        for (Accessors each : all) {
            if (candidate.leavesUnset(each) && !each.isFinalContainer()) {
                return "'" + each.name + "' has no setter, and no constructor takes it. Add one of them, or mark it"
                        + " transient or @Ignored";
            }
        }
        return null;
    }

    private void checkUnannotated(String member, List<Annotation> annotations) {
        if (!annotations.isEmpty() && Annotations.find(annotations, Ignored.class) == null) {
            throw new SchemaException(javaClass.getSimpleName() + ": @"
                    + annotations.get(0).annotationType().getSimpleName() + " would have no effect on " + member
                    + ", which is not a property that can be both read and set");
        }
    }
}
