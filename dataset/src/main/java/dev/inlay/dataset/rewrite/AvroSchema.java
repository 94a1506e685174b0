package dev.inlay.dataset.rewrite;

import dev.inlay.dataset.rewrite.JsonTree.Numeral;
import dev.inlay.schema.Field;
import dev.inlay.schema.ListType;
import dev.inlay.schema.MapType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Widening;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges parquet-avro's copy of the schema, which has the names of records, the symbols of enums, docs and defaults. */
final class AvroSchema {
    static final String KEY = "parquet.avro.schema";
    static final String OLD_KEY = "avro.schema";

    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");
    private static final Set<Object> NAMED_TYPES = Set.of("record", "enum", "fixed");

    /** The members of a type or a field that hold types. */
    private static final List<String> PARTS = List.of("type", "fields", "items", "values");

    private AvroSchema() {}

    /** Returns null if Avro has no type or no name for a column, and so had best judge the Parquet schema itself. */
    static @Nullable Object merge(List<Described<Map<String, Object>>> found, Schema stored) {
        Field root = Described.root(stored);
        List<Described<Map<String, Object>>> distinct = Described.distinct(found);
        if (Described.unchanged(root.type(), distinct) != null) {
            return distinct.get(0).description();
        }
        // A named type is defined where it first occurs, and that field may be about to leave or to change.
        List<Described<Object>> expanded = Described.parts(distinct, tree -> expand(tree, "", new HashMap<>()));
        Object merged = type(root.withName("Row"), expanded);
        return merged == null ? null : collapse(merged, new HashMap<>());
    }

    /** Replaces each reference by its definition, and gives each definition its full name. */
    private static Object expand(Object type, String namespace, Map<String, Object> defined) {
        if (type instanceof String name) {
            return defined.getOrDefault(namespace + "." + name, defined.getOrDefault(name, name));
        } else if (!(type instanceof Map)) {
            return mapElements(type, each -> expand(each, namespace, defined));
        }
        Map<String, Object> copy = JsonTree.with(JsonTree.object(type));
        String name = String.valueOf(copy.get("name"));
        String space = !isNamed(copy)
                ? namespace
                : name.contains(".")
                        ? name.substring(0, name.lastIndexOf('.'))
                        : copy.get("namespace") instanceof String own ? own : namespace;
        PARTS.forEach(part -> copy.computeIfPresent(part, (key, value) -> expand(value, space, defined)));
        if (isNamed(copy)) {
            copy.put("name", name.substring(name.lastIndexOf('.') + 1));
            copy.put("namespace", space);
            defined.put(fullName(copy), copy);
        }
        return copy;
    }

    /** Defines each name once. A type that has come to differ from another of its name gets a new one. */
    private static Object collapse(Object type, Map<String, Object> defined) {
        if (!(type instanceof Map)) {
            return mapElements(type, each -> collapse(each, defined));
        }
        Map<String, Object> copy = JsonTree.with(JsonTree.object(type));
        for (int suffix = 2; isNamed(copy) && defined.putIfAbsent(fullName(copy), type) != null; suffix++) {
            if (type.equals(defined.get(fullName(copy)))) {
                return fullName(copy);
            }
            copy.put("name", JsonTree.object(type).get("name") + "_" + suffix);
        }
        PARTS.forEach(part -> copy.computeIfPresent(part, (key, value) -> collapse(value, defined)));
        return copy;
    }

    /** Changes each element of a union or of a list of fields, and leaves any other value as it is. */
    private static Object mapElements(Object value, UnaryOperator<Object> change) {
        return value instanceof List
                ? JsonTree.array(value).stream().map(change).toList()
                : value;
    }

    private static boolean isNamed(Map<String, Object> type) {
        return type.get("type") instanceof String kind && NAMED_TYPES.contains(kind);
    }

    private static String fullName(Map<String, Object> type) {
        Object space = type.getOrDefault("namespace", "");
        return (space.equals("") ? "" : space + ".") + type.get("name");
    }

    /** The type of a field, as a union with null if it is optional. */
    private static @Nullable Object nullable(Field field, List<Described<Object>> found) {
        Object unchanged = Described.unchanged(field.type(), found);
        if (unchanged != null && found.stream().allMatch(each -> each.field().nullable() == field.nullable())) {
            return unchanged;
        }
        Object type = type(field, Described.parts(found, AvroSchema::withoutNull));
        if (type == null || !field.nullable() || type.equals("null")) {
            return type;
        }
        return Stream.concat(Stream.of("null"), type instanceof List ? JsonTree.array(type).stream() : Stream.of(type))
                .toList();
    }

    private static Object withoutNull(Object type) {
        List<Object> branches = JsonTree.array(type).stream()
                .filter(branch -> !branch.equals("null"))
                .toList();
        return branches.isEmpty() ? type : branches.size() == 1 ? branches.get(0) : branches;
    }

    private static @Nullable Object type(Field field, List<Described<Object>> found) {
        Type type = field.type();
        Object unchanged = Described.unchanged(type, found);
        if (unchanged != null) {
            return unchanged;
        } else if (type instanceof PrimitiveType primitive) {
            return primitive(primitive, field.name());
        } else if (type instanceof StructType struct) {
            return record(struct, field.name(), found);
        } else if (type instanceof MapType map && !map.key().type().equals(Type.string())) {
            return null;
        }
        String member = type instanceof ListType ? "items" : "values";
        int last = type.children().size() - 1;
        List<List<Described<Object>>> children =
                Described.jsonMembers(type, found, Collections.nCopies(last + 1, member));
        Object inner = nullable(type.children().get(last), children.get(last));
        return inner == null ? null : JsonTree.of("type", type instanceof ListType ? "array" : "map", member, inner);
    }

    private static @Nullable Object record(StructType type, String name, List<Described<Object>> found) {
        List<List<Described<Map<String, Object>>>> children = Described.jsonFields(type, found);
        List<Object> fields = new ArrayList<>();
        for (Field field : type.fields()) {
            List<Described<Map<String, Object>>> own = children.get(fields.size());
            List<Described<Object>> types = Described.parts(own, entry -> entry.getOrDefault("type", "null"));
            Object fieldType = nullable(field, types);
            if (fieldType == null || !NAME.matcher(field.name()).matches()) {
                return null;
            }
            Map<String, Object> entry = JsonTree.with(
                    own.isEmpty() ? Map.of() : own.get(0).description(), "name", field.name(), "type", fieldType);
            if (types.isEmpty() || !types.get(0).description().equals(fieldType)) {
                entry.compute(
                        "default", (key, old) -> JsonTree.array(fieldType).indexOf("null") == 0 ? JsonTree.NULL : null);
            }
            fields.add(entry);
        }
        Map<String, Object> old =
                JsonTree.object(found.isEmpty() ? null : found.get(0).description());
        return JsonTree.with("record".equals(old.get("type")) ? old : named("record", name), "fields", fields);
    }

    private static @Nullable Object primitive(PrimitiveType type, String name) {
        if (Widening.isNullType(type)) {
            // parquet-avro cannot read a column as Avro's null, but can as an optional int.
            return type.physical() == PhysicalType.INT32 ? "int" : null;
        }
        Map<String, Object> bytes = type.length() > 0
                ? JsonTree.with(named("fixed", name), "size", Numeral.of(type.length()))
                : JsonTree.of("type", "bytes");
        return switch (type.kind()) {
            case BOOLEAN -> "boolean";
            case INT -> "int";
            case LONG -> "long";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case STRING -> "string";
            case DATE -> JsonTree.of("type", "int", "logicalType", "date");
            case TIME -> type.unit() == TimeUnit.NANOS ? storedInteger(type) : temporal(type, "time-");
            case TIMESTAMP -> temporal(type, type.isInstant() ? "timestamp-" : "local-timestamp-");
            case DECIMAL ->
                type.physical() == PhysicalType.INT32 || type.physical() == PhysicalType.INT64
                        ? storedInteger(type)
                        : JsonTree.with(
                                bytes,
                                "logicalType",
                                "decimal",
                                "precision",
                                Numeral.of(type.precision()),
                                "scale",
                                Numeral.of(type.scale()));
            case BINARY, UUID, INTERVAL, FLOAT16 -> bytes;
            default -> null;
        };
    }

    /** Where Avro has no logical type for an integer column, parquet-avro describes it as this too. */
    private static String storedInteger(PrimitiveType type) {
        return type.physical() == PhysicalType.INT32 ? "int" : "long";
    }

    private static Map<String, Object> temporal(PrimitiveType type, String prefix) {
        return JsonTree.of(
                "type",
                storedInteger(type),
                "logicalType",
                prefix + type.unit().name().toLowerCase(Locale.ROOT));
    }

    /** A new type has a namespace, since one without cannot be referred to from inside another. */
    private static Map<String, Object> named(String kind, String name) {
        return JsonTree.of("type", kind, "name", name, "namespace", "parquet");
    }
}
