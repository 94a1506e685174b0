package dev.inlay.text;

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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A field of the output, with all that it takes to read text into it. Immutable. */
final class OutputField {
    final Field field;

    /** Null for a struct, list or map. */
    final @Nullable Kind kind;

    final Layout layout;
    final ParseRules rules;

    /** That of the file that is being read. */
    final Spelling spelling;

    final List<OutputField> children;

    /** Whether no value has been seen, so that the first one calls for another type. */
    final boolean awaitsType;

    /** Whether it holds JSON text. */
    final boolean json;

    final int scale;
    final boolean instant;
    final TimeUnit unit;
    private final String[] names;
    private final Map<String, Integer> positions = new HashMap<>();

    OutputField(Field field, ParseRules rules, List<OutputField> children, boolean awaitsType) {
        this(field, rules, Spelling.PLAIN, children, awaitsType);
    }

    private OutputField(
            Field field, ParseRules rules, Spelling spelling, List<OutputField> children, boolean awaitsType) {
        this.rules = rules;
        this.field = field;
        this.spelling = spelling;
        this.children = children;
        this.awaitsType = awaitsType;
        PrimitiveType type = field.type() instanceof PrimitiveType primitive ? primitive : null;
        layout = field.type().layout();
        kind = type == null ? null : type.kind();
        json = type != null && type.logical() == LogicalType.Simple.JSON;
        scale = type == null ? 0 : type.scale();
        instant = type != null && type.isInstant();
        unit = type != null && (kind == Kind.TIME || kind == Kind.TIMESTAMP) ? type.unit() : TimeUnit.NANOS;
        names = new String[children.size()];
        for (int i = 0; i < names.length; i++) {
            names[i] = children.get(i).field.name();
            positions.put(names[i], i);
        }
    }

    static OutputField leaf(String name, Type type, ParseRules rules) {
        return new OutputField(Field.optional(name, type), rules, List.of(), false);
    }

    static OutputField struct(String name, String path, List<OutputField> children) {
        Type type = new StructType(children.stream().map(child -> child.field).toList());
        return new OutputField(Field.optional(name, type), ParseRules.plain(path), children, false);
    }

    /** The same field, with the spellings of one file. */
    OutputField in(TextFile file) {
        List<OutputField> theirs =
                children.stream().map(child -> child.in(file)).toList();
        return new OutputField(field, rules, rules.spellingIn(file), theirs, awaitsType);
    }

    /** This field and all below it, each before its children. */
    Stream<OutputField> withDescendants() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(OutputField::withDescendants));
    }

    /** The schema of which this struct is the root. */
    Schema schema() {
        return Schema.of(field.type().children());
    }

    /**
     * The position of the child of exactly this name, or -1.
     *
     * @param likely is tried first, since fields usually come in the same order
     */
    int position(String name, int likely) {
        return likely < names.length && names[likely].equals(name) ? likely : positions.getOrDefault(name, -1);
    }
}
