package dev.inlay.cli.convert;

import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Layout;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A field of the output, with all that it takes to read text into it. Immutable. */
final class Target {
    final Field field;

    /** Null for a struct, list or map. */
    final @Nullable Kind kind;

    final Layout layout;
    final Reading reading;

    /** That of the file that is being read. */
    final Spelling spelling;

    final List<Target> children;

    /** Whether no value has been seen, so that the first one calls for another type. */
    final boolean vacant;

    /** Whether it holds JSON text. */
    final boolean json;

    final int scale;
    final boolean instant;
    final TimeUnit unit;
    private final Map<String, Integer> positions = new HashMap<>();

    Target(Field field, Reading reading, List<Target> children, boolean vacant) {
        this(field, reading, Spelling.PLAIN, children, vacant);
    }

    private Target(Field field, Reading reading, Spelling spelling, List<Target> children, boolean vacant) {
        this.reading = reading;
        this.field = field;
        this.spelling = spelling;
        this.children = children;
        this.vacant = vacant;
        PrimitiveType type = field.type() instanceof PrimitiveType primitive ? primitive : null;
        layout = field.type().layout();
        kind = type == null ? null : type.kind();
        json = type != null && type.logical() == LogicalType.Simple.JSON;
        scale = type == null ? 0 : type.scale();
        instant = type != null && type.isInstant();
        unit = type != null && (kind == Kind.TIME || kind == Kind.TIMESTAMP) ? type.unit() : TimeUnit.NANOS;
        for (Target child : children) {
            positions.put(child.field.name(), positions.size());
        }
    }

    static Target leaf(String name, Type type, Reading reading) {
        return new Target(Field.optional(name, type), reading, List.of(), false);
    }

    static Target struct(String name, String path, List<Target> children) {
        Type type = new StructType(children.stream().map(child -> child.field).toList());
        return new Target(Field.optional(name, type), Reading.plain(path), children, false);
    }

    /** The same field, with the spellings of one file. */
    Target in(TextFile file) {
        List<Target> theirs = children.stream().map(child -> child.in(file)).toList();
        return new Target(field, reading, reading.spellingIn(file), theirs, vacant);
    }

    /** Adds the paths of this field and of all below it. */
    void addPathsTo(Set<String> paths) {
        paths.add(reading.path());
        children.forEach(child -> child.addPathsTo(paths));
    }

    /** The schema of which this struct is the root. */
    Schema schema() {
        return Schema.of(field.type().children());
    }

    /** The position of the child of exactly this name, or -1. */
    int position(String name) {
        return positions.getOrDefault(name, -1);
    }
}
