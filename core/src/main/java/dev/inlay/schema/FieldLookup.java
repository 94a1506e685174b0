package dev.inlay.schema;

import dev.inlay.SchemaException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Follows paths through a tree of fields. It indexes each struct once, however many paths lead into it. Thread-safe. */
final class FieldLookup {
    private final List<Field> fields;
    private final Names topLevel;

    // Both are by the parent's type, or for the top level by its list of fields, and guarded by this.
    private final IdentityHashMap<Type, Names> indexed = new IdentityHashMap<>(2);
    private final IdentityHashMap<Object, int[]> leafStarts = new IdentityHashMap<>(2);

    FieldLookup(List<Field> fields) {
        this.fields = fields;
        this.topLevel = names(fields);
    }

    private static Names names(List<Field> fields) {
        return new Names(fields.stream().map(Field::name).toList());
    }

    int indexOf(String name) {
        return topLevel.indexOf(name, false);
    }

    /** Those of all the schema's {@code columns} that lie at or under {@code path}. */
    List<Column> columns(ColumnPath path, List<Column> columns) {
        int first = 0;
        int count = 0;
        Object parent = fields;
        List<Field> siblings = fields;
        for (int position : positions(path)) {
            int[] starts = leafStarts(parent, siblings);
            first += starts[position];
            count = starts[position + 1] - starts[position];
            Type type = siblings.get(position).type();
            parent = type;
            siblings = type.children();
        }
        return columns.subList(first, first + count);
    }

    /** How many leaves come before each of the siblings, and how many they have in all. */
    private synchronized int[] leafStarts(Object parent, List<Field> siblings) {
        int[] starts = leafStarts.get(parent);
        if (starts == null) {
            starts = new int[siblings.size() + 1];
            for (int i = 0; i < siblings.size(); i++) {
                starts[i + 1] = starts[i] + siblings.get(i).leafCount();
            }
            leafStarts.put(parent, starts);
        }
        return starts;
    }

    List<Integer> positions(ColumnPath path) {
        List<ColumnPath.Part> parts = path.parts();
        List<Integer> positions = new ArrayList<>();
        positions.add(topLevel.indexOf(parts.get(0).name(), parts.get(0).quoted()));
        Field field = fields.get(positions.get(0));
        int next = 1;
        while (next < parts.size()) {
            Type type = field.type();
            int position = 0;
            if (type instanceof PrimitiveType) {
                throw new SchemaException(
                        "No column " + path + ": " + field.name() + " is " + type + " and has no fields");
            } else if (type instanceof ListType) {
                next += spells(parts, next, "list") && spells(parts, next + 1, "element") ? 2 : 0;
            } else {
                next += type instanceof MapType && next + 1 < parts.size() && spells(parts, next, "key_value") ? 1 : 0;
                position = child(type, parts.get(next++), path);
            }
            positions.add(position);
            field = type.children().get(position);
        }
        return positions;
    }

    private static boolean spells(List<ColumnPath.Part> parts, int index, String name) {
        return index < parts.size() && parts.get(index).name().equals(name);
    }

    private synchronized int child(Type parent, ColumnPath.Part part, ColumnPath path) {
        try {
            return indexed.computeIfAbsent(parent, type -> names(type.children()))
                    .indexOf(part.name(), part.quoted());
        } catch (SchemaException e) {
            throw e.at(path.toString());
        }
    }

    /** Keeps the fields that the routes, each a list of positions, lead to or through. */
    static List<Field> select(List<Field> fields, List<List<Integer>> routes) {
        List<Field> selected = new ArrayList<>();
        byFirstStep(routes).forEach((position, rest) -> selected.add(select(fields.get(position), rest)));
        return selected;
    }

    private static Field select(Field field, List<List<Integer>> routes) {
        if (routes.contains(List.of())) {
            return field;
        }
        if (field.type() instanceof MapType map) {
            List<List<Integer>> intoValue = byFirstStep(routes).getOrDefault(1, List.of(List.of()));
            return field.withType(new MapType(map.key(), select(map.value(), intoValue)));
        }
        return field.withType(field.type().withChildren(select(field.type().children(), routes)));
    }

    private static Map<Integer, List<List<Integer>>> byFirstStep(List<List<Integer>> routes) {
        Map<Integer, List<List<Integer>>> groups = new LinkedHashMap<>();
        for (List<Integer> route : routes) {
            groups.computeIfAbsent(route.get(0), first -> new ArrayList<>()).add(route.subList(1, route.size()));
        }
        return groups;
    }
}
