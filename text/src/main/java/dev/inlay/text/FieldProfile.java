package dev.inlay.text;

import dev.inlay.dataset.input.ImportOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that was seen at one place in the records: single values, objects and arrays. */
final class FieldProfile {
    /** A nested object with more keys than this, over all records, is a map. */
    static final int MAX_STRUCT_FIELDS = 1000;

    final ValueProfile values = new ValueProfile();
    final Map<String, FieldProfile> fields = new LinkedHashMap<>();
    boolean isObject;

    /** The elements, if an array was seen. */
    @Nullable
    FieldProfile elements;

    /** The values under all keys, once there are too many for a struct. */
    @Nullable
    FieldProfile entries;

    /** Whether it comes from JSON, where a number and its text differ. */
    boolean fromJson;

    /** The place as options name it. */
    final String path;

    private final int maxFields;

    private FieldProfile(String path, int maxFields) {
        this.path = path;
        this.maxFields = maxFields;
    }

    static FieldProfile ofRecords() {
        return new FieldProfile("", Integer.MAX_VALUE);
    }

    /** A new profile for the place of this name below this one. */
    FieldProfile below(String name) {
        return new FieldProfile(ImportOptions.columnName(path, name), MAX_STRUCT_FIELDS);
    }

    FieldProfile field(String name) {
        isObject = true;
        if (entries == null && fields.size() == maxFields && !fields.containsKey(name)) {
            return entries();
        }
        return entries != null ? entries : fields.computeIfAbsent(name, this::below);
    }

    FieldProfile elements() {
        if (elements == null) {
            elements = below("element");
        }
        return elements;
    }

    /** Turns a struct into a map. */
    FieldProfile entries() {
        if (entries == null) {
            entries = below("value");
            fields.values().forEach(entries::merge);
            fields.clear();
        }
        return entries;
    }

    /** Decides how a file spells each column. This must hold what was seen of that file, and nothing else. */
    void chooseSpellings(TextFile file) {
        boolean hasDecimalCommas = fields.values().stream().anyMatch(field -> field.values.showsDecimalCommas(file));
        chooseSpellings(file, file.delimiter == ';' || hasDecimalCommas);
    }

    private void chooseSpellings(TextFile file, boolean pointsMayGroup) {
        values.chooseSpellings(file, pointsMayGroup);
        fields.values().forEach(field -> field.chooseSpellings(file, pointsMayGroup));
        if (entries != null) {
            entries.chooseSpellings(file, pointsMayGroup);
        }
        if (elements != null) {
            elements.chooseSpellings(file, pointsMayGroup);
        }
    }

    /** Adds what comes later in the input. */
    void merge(FieldProfile later) {
        values.merge(later.values);
        isObject |= later.isObject;
        fromJson |= later.fromJson;
        later.fields.forEach((name, field) -> field(name).merge(field));
        if (later.entries != null) {
            entries().merge(later.entries);
        }
        if (later.elements != null) {
            elements().merge(later.elements);
        }
    }
}
