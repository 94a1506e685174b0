package dev.inlay.dataset.rewrite;

import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.FieldMatcher;
import dev.inlay.schema.FieldMatcher.Strictness;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Widening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A field of one file, and what another program's metadata says of it. A whole schema is a struct without a name. */
record Described<T>(FooterSummary file, Field field, T description) {
    static <T> Described<T> whole(FooterSummary file, T description) {
        return new Described<>(file, root(file.schema()), description);
    }

    static Field root(Schema schema) {
        return Field.required("", new StructType(schema.fields()));
    }

    static String path(String parent, Field child) {
        return parent.isEmpty() ? child.name() : parent + "." + child.name();
    }

    /** The same fields, each with a part of its description. One that lacks the part is left out. */
    static <T, P> List<Described<P>> parts(List<Described<T>> all, Function<T, @Nullable P> partOf) {
        List<Described<P>> parts = new ArrayList<>();
        for (Described<T> each : all) {
            P part = partOf.apply(each.description);
            if (part != null) {
                parts.add(new Described<>(each.file, each.field, part));
            }
        }
        return parts;
    }

    /** A part of each description, without the fields. */
    static <T, P> List<P> values(List<Described<T>> all, Function<T, P> partOf) {
        return all.stream().map(each -> partOf.apply(each.description)).toList();
    }

    static Set<String> fileNames(List<? extends Described<?>> all) {
        return all.stream().map(each -> each.file().name()).collect(Collectors.toSet());
    }

    /** Keeps the first of those that differ only in their file, so that a thousand like files cost as much as one. */
    static <T> List<Described<T>> distinct(List<Described<T>> all) {
        Set<List<Object>> seen = new HashSet<>();
        return all.stream()
                .filter(each -> seen.add(List.of(each.field, each.description)))
                .toList();
    }

    /** The description that all share, if the field also has the type {@code type} in all of them. */
    static <T> @Nullable T unchanged(Type type, List<Described<T>> all) {
        boolean same = !all.isEmpty()
                && all.stream()
                        .allMatch(each ->
                                each.field.type().equals(type) && each.description.equals(all.get(0).description));
        return same ? all.get(0).description : null;
    }

    /**
     * The entries of several maps, without those to which two give different values.
     *
     * @param firstWins the keys that keep their first value even then
     */
    static <V> Map<String, V> union(List<Map<String, V>> maps, Set<String> firstWins, Consumer<String> onDispute) {
        Map<String, V> entries = new LinkedHashMap<>();
        Set<String> disputed = new LinkedHashSet<>();
        maps.forEach(map -> map.forEach((key, value) -> {
            if (!entries.computeIfAbsent(key, first -> value).equals(value) && !firstWins.contains(key)) {
                disputed.add(key);
            }
        }));
        entries.keySet().removeAll(disputed);
        disputed.forEach(onDispute);
        return entries;
    }

    /** The one value that all have, or null if they have none or several. */
    static <T, V> @Nullable V agreed(List<T> all, Function<T, @Nullable V> valueOf) {
        V first = all.isEmpty() ? null : valueOf.apply(all.get(0));
        return all.stream().allMatch(each -> Objects.equals(valueOf.apply(each), first)) ? first : null;
    }

    /**
     * For each child of {@code type}, the matching children of the parents. A column that is always null in a file says
     * nothing of its type, and is left out.
     *
     * @param split the descriptions of a parent's children, in their order, with null for one that has none
     */
    static <T, C> List<List<Described<C>>> children(
            Type type, List<Described<T>> parents, Function<Described<T>, List<@Nullable C>> split) {
        List<List<Described<C>>> found = new ArrayList<>();
        type.children().forEach(child -> found.add(new ArrayList<>()));
        for (Described<T> parent : parents) {
            if (found.isEmpty() || parent.field.type().getClass() != type.getClass()) {
                continue;
            }
            List<Field> stored = parent.field.type().children();
            List<@Nullable C> descriptions = split.apply(parent);
            FieldMatcher pairs = new FieldMatcher(type.children(), stored, Strictness.IDS_THEN_NAMES);
            for (int i = 0; i < found.size(); i++) {
                List<Integer> positions = type instanceof StructType ? pairs.candidates(i) : List.of(i);
                int position = positions.size() == 1 ? positions.get(0) : descriptions.size();
                C description = position < descriptions.size() ? descriptions.get(position) : null;
                if (description != null
                        && !Widening.isNullType(stored.get(position).type())) {
                    found.get(i).add(new Described<>(parent.file, stored.get(position), description));
                }
            }
        }
        return found;
    }

    /** As {@link #children}, for structs that JSON describes by an array {@code fields} of objects with a {@code name}. */
    static List<List<Described<Map<String, Object>>>> jsonFields(StructType type, List<Described<Object>> parents) {
        return children(
                type,
                parents,
                parent -> parent.byName(
                        JsonTree.objects(JsonTree.object(parent.description).get("fields")),
                        entry -> entry.get("name")));
    }

    /** As {@link #children}, for lists and maps that JSON describes by one member for each child. */
    static List<List<Described<Object>>> jsonMembers(Type type, List<Described<Object>> parents, List<String> members) {
        return children(
                type,
                parents,
                parent -> members.stream()
                        .map(JsonTree.object(parent.description)::get)
                        .toList());
    }

    /** The descriptions of this struct's fields, out of a list in any order. */
    <C> List<@Nullable C> byName(List<C> descriptions, Function<C, @Nullable Object> nameOf) {
        Map<@Nullable Object, C> named = new HashMap<>();
        descriptions.forEach(description -> named.put(nameOf.apply(description), description));
        List<@Nullable C> ordered = new ArrayList<>();
        field.type().children().forEach(child -> ordered.add(named.get(child.name())));
        return ordered;
    }

    /** The refusal to make one column of this and another. */
    SchemaException conflict(String path, String mine, Described<?> other, String others, String remedy) {
        return new SchemaException("Column '" + path + "' has " + mine + " in " + file.name() + " but " + others
                + " in " + other.file.name() + "; " + remedy);
    }
}
