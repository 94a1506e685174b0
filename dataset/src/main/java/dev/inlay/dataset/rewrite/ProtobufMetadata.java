package dev.inlay.dataset.rewrite;

import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Widening;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps parquet-protobuf's entries true. Its reader fails on a column that the named class lacks, and on an enum value
 * that the enum's entry does not list.
 */
final class ProtobufMetadata {
    private static final String PREFIX = "parquet.proto.";
    private static final String ENUM_PREFIX = PREFIX + "enum.";
    private static final String STANDARD_LISTS = PREFIX + "writeSpecsCompliant";
    private static final String UNWRAPPED = PREFIX + "unwrapProtoWrappers";

    private ProtobufMetadata() {}

    /** Whether files that differ in this entry may still be merged. Each lists only the enum values that it holds. */
    static boolean isMerged(String key) {
        return key.startsWith(ENUM_PREFIX) || key.equals(STANDARD_LISTS);
    }

    /** Adds the merged entries to those that all files agree on, and removes those that no longer hold. */
    static void merge(
            List<FooterSummary> files, Schema stored, Map<String, @Nullable String> agreed, Set<String> notes) {
        Set<String> keys = new LinkedHashSet<>();
        for (FooterSummary file : files) {
            for (String key : file.keyValues().keySet()) {
                if (key.startsWith(PREFIX)) {
                    keys.add(key);
                }
            }
        }
        if (keys.isEmpty()) {
            return;
        }
        Set<Field> undescribed = new HashSet<>(stored.fields());
        for (int i = 0; i < files.size() && !undescribed.isEmpty(); i++) {
            undescribed.removeIf(isAmong(files.get(i).schema().fields()));
        }
        for (String key : keys) {
            if (key.startsWith(ENUM_PREFIX)) {
                String union = union(files, key);
                if (union == null) {
                    notes.add("The metadata '" + key + "' is left out, because the files disagree on it");
                } else {
                    agreed.put(key, union);
                }
            } else if (key.equals(STANDARD_LISTS)) {
                // New files have standard lists, but the maps of the old style stay lists: neither value would be true.
                if (files.stream()
                        .allMatch(file -> "true".equals(file.keyValues().get(key)))) {
                    agreed.put(key, "true");
                }
            } else if (!undescribed.isEmpty() && !key.equals(UNWRAPPED) && agreed.remove(key) != null) {
                notes.add("The metadata '" + key + "' is left out, because it cannot describe the new columns");
            }
        }
    }

    /** Whether a field was there with its name and type. It may have lost fields of its own, which then stay unset. */
    private static Predicate<Field> isAmong(List<Field> old) {
        Map<String, Type> types = new HashMap<>();
        old.forEach(field -> types.put(field.name(), field.type()));
        return field -> {
            Type before = types.get(field.name());
            return before != null && isPartOf(field.type(), before);
        };
    }

    private static boolean isPartOf(Type type, Type old) {
        return type instanceof PrimitiveType
                ? type.equals(old) || isSignedFormOf(type, old)
                : Widening.isSameNesting(type, old) && type.children().stream().allMatch(isAmong(old.children()));
    }

    /** parquet-protobuf stores unsigned fields so, and what is appended to its datasets takes their types. */
    private static boolean isSignedFormOf(Type type, Type old) {
        return (type.equals(Type.int32()) && old.equals(Type.integer(Integer.SIZE, false)))
                || (type.equals(Type.int64()) && old.equals(Type.integer(Long.SIZE, false)));
    }

    /** All pairs of "name:number", or null if a file has no such entry or two give a name different numbers. */
    private static @Nullable String union(List<FooterSummary> files, String key) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (FooterSummary file : files) {
            String entry = file.keyValues().get(key);
            if (entry == null) {
                return null;
            }
            for (String pair : entry.isBlank() ? new String[0] : entry.split(",", -1)) {
                String other = pairs.putIfAbsent(pair.substring(0, pair.indexOf(':') + 1), pair);
                if (other != null && !other.equals(pair)) {
                    return null;
                }
            }
        }
        return String.join(",", pairs.values());
    }
}
