package dev.inlay.dataset.rewrite;

import static java.util.Objects.requireNonNull;

import dev.inlay.SchemaException;
import dev.inlay.dataset.rewrite.JsonTree.Numeral;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Widening;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Merges GeoParquet's entry {@code geo}. */
final class GeoMetadata {
    static final String KEY = "geo";

    private static final String DEFAULT_CRS = "OGC:CRS84";
    private static final int LONGEST_QUOTE = 120;

    private GeoMetadata() {}

    /**
     * Returns null if no geometry column is left.
     *
     * @param files those whose rows are written, also if they have no such entry
     * @throws SchemaException if a column's coordinates mean different things in two files
     */
    static @Nullable Map<String, Object> merge(
            List<FooterSummary> files,
            List<Described<Map<String, Object>>> found,
            Schema stored,
            Consumer<String> notes) {
        List<List<Described<Map<String, Object>>>> entries =
                Described.children(Described.root(stored).type(), found, GeoMetadata::split);
        Set<String> withRows = files.stream()
                .filter(file -> file.rowCount() > 0)
                .map(FooterSummary::name)
                .collect(Collectors.toSet());
        Map<String, Object> columns = new LinkedHashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            Field field = stored.field(i);
            List<Described<Map<String, Object>>> own = entries.get(i);
            if (own.isEmpty()) {
                continue;
            } else if (field.type() instanceof PrimitiveType type && type.kind() != Kind.BINARY) {
                notes.accept("Column '" + field.name() + "' is now " + type + ", and no longer a geometry");
                continue;
            }
            checkComparable(field.name(), own);
            Set<String> describing = Described.fileNames(own);
            boolean complete = files.stream()
                    .allMatch(file ->
                            file.rowCount() == 0 || describing.contains(file.name()) || !hasValues(file, field.name()));
            List<Map<String, Object>> claims = own.stream()
                    .filter(each -> complete && withRows.contains(each.file().name()))
                    .map(Described::description)
                    .toList();
            columns.put(field.name(), column(own.get(0).description(), claims, stored));
        }
        if (columns.isEmpty()) {
            return null;
        }
        Map<String, Object> newest = Collections.max(
                Described.values(found, tree -> tree),
                Comparator.comparing(tree -> String.valueOf(tree.get("version"))));
        Object primary = found.get(0).description().get("primary_column");
        Object kept = primary instanceof String name && columns.containsKey(name)
                ? name
                : columns.keySet().iterator().next();
        return JsonTree.with(newest, "primary_column", kept, "columns", columns);
    }

    private static List<@Nullable Map<String, Object>> split(Described<Map<String, Object>> file) {
        Map<String, Object> columns = JsonTree.object(file.description().get("columns"));
        return file.field().type().children().stream()
                .map(field -> columns.containsKey(field.name()) ? JsonTree.object(columns.get(field.name())) : null)
                .toList();
    }

    private static boolean hasValues(FooterSummary file, String column) {
        return file.schema().fields().stream()
                .anyMatch(field -> field.name().equalsIgnoreCase(column) && !Widening.isNullType(field.type()));
    }

    private static void checkComparable(String column, List<Described<Map<String, Object>>> own) {
        Map<String, Object> first = meaning(own.get(0).description());
        for (Described<Map<String, Object>> other : own) {
            meaning(other.description()).forEach((what, value) -> {
                Object mine = requireNonNull(first.get(what));
                if (!mine.equals(value)) {
                    String remedy = "bring the files to one " + what + " first";
                    throw own.get(0).conflict(column, "the " + what + " " + brief(mine), other, brief(value), remedy);
                }
            });
        }
    }

    private static Map<String, Object> meaning(Map<String, Object> entry) {
        return JsonTree.of(
                "CRS", identity(entry.getOrDefault("crs", DEFAULT_CRS)),
                "encoding", entry.getOrDefault("encoding", "WKB"),
                "kind of edges", entry.getOrDefault("edges", "planar"),
                "epoch", entry.get("epoch") instanceof Numeral epoch ? Double.toString(epoch.value()) : "none");
    }

    /**
     * What makes two CRSs the same. Versions of PROJ spell one CRS differently, so its code decides where it has one.
     * GeoParquet always puts the longitude first, which is all that EPSG:4326 differs in from the default.
     */
    static Object identity(Object crs) {
        Map<String, Object> id = JsonTree.object(JsonTree.object(crs).get("id"));
        Object code = id.get("code") instanceof Numeral number ? number.text() : id.get("code");
        if (code != null || crs instanceof String) {
            String name = code == null ? (String) crs : id.get("authority") + ":" + code;
            return name.equals("EPSG:4326") ? DEFAULT_CRS : name;
        }
        return crs instanceof Map ? JsonTree.with(JsonTree.object(crs), "$schema", "") : "unknown";
    }

    static String brief(Object value) {
        String text = value instanceof String string ? string : JsonTree.text(value);
        return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    }

    /** @param claims what the files say of their own geometries; none unless all files do */
    private static Map<String, Object> column(
            Map<String, Object> first, List<Map<String, Object>> claims, Schema stored) {
        Map<String, Object> entry = new LinkedHashMap<>(first);
        entry.put("geometry_types", geometryTypes(claims));
        entry.compute("bbox", (key, old) -> box(claims));
        entry.compute("orientation", (key, old) -> Described.agreed(claims, each -> each.get(key)));
        Object covering = Described.agreed(claims, each -> each.get("covering"));
        entry.compute("covering", (key, old) -> covers(covering, stored) ? covering : null);
        return entry;
    }

    /** An empty list means that any type may occur. */
    private static List<Object> geometryTypes(List<Map<String, Object>> claims) {
        List<List<Object>> lists = claims.stream()
                .map(each -> JsonTree.array(each.get("geometry_types")))
                .toList();
        return lists.stream().anyMatch(List::isEmpty)
                ? List.of()
                : lists.stream().flatMap(List::stream).distinct().toList();
    }

    /** A box is its least coordinates and then its greatest. One that crosses the antimeridian has no plain union. */
    private static @Nullable Object box(List<Map<String, Object>> claims) {
        Object agreed = Described.agreed(claims, each -> each.get("bbox"));
        if (agreed != null || claims.isEmpty()) {
            return agreed;
        }
        List<List<Numeral>> boxes = new ArrayList<>();
        for (Map<String, Object> claim : claims) {
            List<Object> given = JsonTree.array(claim.get("bbox"));
            List<Numeral> box = given.stream()
                    .filter(value -> value instanceof Numeral number && Double.isFinite(number.value()))
                    .map(Numeral.class::cast)
                    .toList();
            if (box.size() < 4
                    || box.size() % 2 != 0
                    || box.size() != given.size()
                    || box.get(0).value() > box.get(box.size() / 2).value()) {
                return null;
            }
            boxes.add(box);
        }
        int dimensions = Objects.requireNonNullElse(Described.agreed(boxes, List::size), 4) / 2;
        Comparator<Numeral> order = Comparator.comparingDouble(Numeral::value);
        Numeral[] union = new Numeral[2 * dimensions];
        for (int i = 0; i < dimensions; i++) {
            int axis = i;
            union[axis] = boxes.stream().map(box -> box.get(axis)).min(order).orElseThrow();
            union[dimensions + axis] = boxes.stream()
                    .map(box -> box.get(box.size() / 2 + axis))
                    .max(order)
                    .orElseThrow();
        }
        return List.of(union);
    }

    /** Whether the columns that hold each row's box are still there, and still floats. */
    private static boolean covers(@Nullable Object covering, Schema stored) {
        Collection<Object> paths =
                JsonTree.object(JsonTree.object(covering).get("bbox")).values();
        return !paths.isEmpty()
                && paths.stream()
                        .allMatch(path -> stored.columns().stream()
                                .anyMatch(column -> column.path().names().equals(path)
                                        && (column.type().kind() == Kind.FLOAT
                                                || column.type().kind() == Kind.DOUBLE)));
    }
}
