package dev.inlay.reader.engine;

import dev.inlay.reader.internal.FieldMatch;
import dev.inlay.reader.source.Numerals;
import dev.inlay.reader.source.ScanSource;
import dev.inlay.schema.Field;
import dev.inlay.schema.FieldMatcher.Strictness;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.Widening;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The schema in which a scan names its columns: the source's own, or one that the caller gave.
 *
 * @param table the source's schema
 * @param strictness how the source's fields match those of its files
 * @param topLevel how the top-level fields of a caller's schema match the source's; empty for the source's own
 */
record View(Schema schema, Schema table, Strictness strictness, List<FieldMatch> topLevel) {
    static View of(ScanSource source) {
        return new View(source.schema(), source.schema(), strictness(source), List.of());
    }

    static View of(ScanSource source, Schema schema) {
        FieldMatch root = FieldMatch.of(schema, source.schema(), Strictness.IDS_THEN_NAMES);
        return new View(schema, source.schema(), strictness(source), children(root));
    }

    private static Strictness strictness(ScanSource source) {
        return source.isSchemaExplicit() ? Strictness.IDS_THEN_NAMES : Strictness.ANY_CASE;
    }

    /** Matching every descendant now makes a type that does not fit fail before anything is read. */
    private static List<FieldMatch> children(FieldMatch parent) {
        FieldMatch[] children = new FieldMatch[parent.target().type().children().size()];
        for (int i = 0; i < children.length; i++) {
            children[i] = parent.child(i);
            children[i].checkLossless();
            children(children[i]);
        }
        return List.of(children);
    }

    FieldMatch match(Schema file) {
        return topLevel.isEmpty()
                ? FieldMatch.of(schema, file, strictness)
                : FieldMatch.through(schema, table, file, strictness);
    }

    /** The source's {@link ScanSource#numerals()} under this schema's names. */
    Map<String, Numerals> numerals(ScanSource source) {
        Map<String, Numerals> ofSource = source.numerals();
        if (topLevel.isEmpty() || ofSource.isEmpty()) {
            return ofSource;
        }
        Map<String, Numerals> numerals = new HashMap<>();
        for (FieldMatch match : topLevel) {
            Field field = match.source();
            if (field != null && ofSource.containsKey(field.name())) {
                numerals.put(match.target().name(), ofSource.get(field.name()));
            }
        }
        return numerals;
    }

    /** A file's constants under this schema's names, and in its types. */
    Map<String, ColumnVector> constants(Map<String, ColumnVector> ofSource) {
        if (topLevel.isEmpty() || ofSource.isEmpty()) {
            return ofSource;
        }
        Map<String, ColumnVector> constants = new HashMap<>();
        for (FieldMatch match : topLevel) {
            Field source = match.source();
            ColumnVector value = source == null ? null : ofSource.get(source.name());
            if (source != null && value != null) {
                Widening widening = new Widening((PrimitiveType) source.type(), (PrimitiveType)
                        match.target().type());
                constants.put(match.target().name(), widening.apply(value));
            }
        }
        return constants;
    }
}
