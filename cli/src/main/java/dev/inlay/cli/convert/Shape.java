package dev.inlay.cli.convert;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that was seen at one place in the records: single values, objects and arrays. */
final class Shape {
    /** A nested object with more keys than this, over all records, is a map. */
    static final int MAX_STRUCT_FIELDS = 1000;

    final Evidence values = new Evidence();
    final Map<String, Shape> fields = new LinkedHashMap<>();
    boolean isObject;

    /** The elements, if an array was seen. */
    @Nullable
    Shape elements;

    /** The values under all keys, once there are too many for a struct. */
    @Nullable
    Shape entries;

    /** Whether it comes from JSON, where a number and its text differ. */
    boolean fromJson;

    /** Whether it comes from a file with semicolons, where 1.234 may well be over a thousand. */
    boolean fromSemicolons;

    private final int maxFields;

    private Shape(int maxFields) {
        this.maxFields = maxFields;
    }

    static Shape ofRecords() {
        return new Shape(Integer.MAX_VALUE);
    }

    Shape field(String name) {
        isObject = true;
        if (entries == null && fields.size() == maxFields && !fields.containsKey(name)) {
            return entries();
        }
        return entries != null ? entries : fields.computeIfAbsent(name, unused -> new Shape(MAX_STRUCT_FIELDS));
    }

    Shape elements() {
        if (elements == null) {
            elements = new Shape(MAX_STRUCT_FIELDS);
        }
        return elements;
    }

    /** Turns a struct into a map. */
    Shape entries() {
        if (entries == null) {
            entries = new Shape(MAX_STRUCT_FIELDS);
            fields.values().forEach(entries::merge);
            fields.clear();
        }
        return entries;
    }

    /** Adds what comes later in the input. */
    void merge(Shape later) {
        values.merge(later.values);
        isObject |= later.isObject;
        fromJson |= later.fromJson;
        fromSemicolons |= later.fromSemicolons;
        later.fields.forEach((name, field) -> field(name).merge(field));
        if (later.entries != null) {
            entries().merge(later.entries);
        }
        if (later.elements != null) {
            elements().merge(later.elements);
        }
    }
}
