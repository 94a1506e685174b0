package dev.inlay.reader.internal;

import dev.inlay.SchemaException;
import dev.inlay.schema.Column;
import dev.inlay.schema.Field;
import dev.inlay.schema.FieldMatcher;
import dev.inlay.schema.FieldMatcher.Label;
import dev.inlay.schema.Names;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Widening;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A field of a scan's schema, and the field of one file that holds its values. The root stands for the two schemas.
 * Children are matched when asked for, so that a scan of one column does not pay for thousands. Not thread-safe.
 */
public final class FieldMatch {
    /** How the fields of a struct find each other. */
    public enum Rule {
        /** By name, in any letter case unless the scan or the file has several: its schema was taken from the files. */
        NAMES,
        /** By field id when both have one, else by name, ignoring case and underscores if no name is exact. */
        IDS_THEN_NAMES
    }

    private final Schema file;
    private final Rule rule;
    private final Field target;
    private final @Nullable Field source;
    private final int firstColumn;
    private final int depth;

    /** Kept, so that a filter on every field of a wide struct matches the struct once. */
    private final Map<Integer, FieldMatch> descended = new HashMap<>(0);

    private int @Nullable [] firstColumnsOfChildren;
    private @Nullable FieldMatcher children;
    private @Nullable Map<String, Integer> byFoldedName;

    private FieldMatch(Schema file, Rule rule, Field target, @Nullable Field source, int firstColumn, int depth) {
        this.file = file;
        this.rule = rule;
        this.target = target;
        this.source = source;
        this.firstColumn = firstColumn;
        this.depth = depth;
    }

    public static FieldMatch of(Schema scan, Schema file, Rule rule) {
        Field source = Field.required(file.name(), new StructType(file.fields()));
        Field target = scan.equals(file) ? source : Field.required(scan.name(), new StructType(scan.fields()));
        return new FieldMatch(file, rule, target, source, 0, -1);
    }

    /** The scan's field. */
    public Field target() {
        return target;
    }

    /** The file's field, whose type widens to the target's without loss; null if the file lacks it. */
    public @Nullable Field source() {
        return source;
    }

    /** The file's leaf columns at or under the {@link #source()}. */
    public List<Column> columns() {
        return source == null ? List.of() : file.columns().subList(firstColumn, firstColumn + source.leafCount());
    }

    /** Where the {@link #source()} stands in the {@link Column#fields()} of its {@link #columns()}. */
    public int depth() {
        return depth;
    }

    /** The match of the field that {@link Schema#positionsAlong} leads to. */
    public FieldMatch descendant(List<Integer> positions) {
        FieldMatch match = this;
        for (int position : positions) {
            FieldMatch child = match.descended.get(position);
            if (child == null) {
                child = match.child(position);
                match.descended.put(position, child);
            }
            match = child;
        }
        return match;
    }

    /**
     * The match of the target's child at {@code position}.
     *
     * @throws SchemaException if the file has the field with a type that does not widen to the scan's
     */
    public FieldMatch child(int position) {
        Field wanted = target.type().children().get(position);
        List<Field> stored = source == null ? List.of() : source.type().children();
        int found = source == null ? -1 : sameShape(source.type()) ? position : find(position, stored);
        // A column that is always null has no levels for the struct, list or map that other files have there.
        if (found < 0
                || (!(wanted.type() instanceof PrimitiveType)
                        && Widening.isNullType(stored.get(found).type()))) {
            return new FieldMatch(file, rule, wanted, null, 0, depth + 1);
        }
        checkTypes(stored.get(found), wanted);
        return new FieldMatch(file, rule, wanted, stored.get(found), firstColumnOf(found, stored), depth + 1);
    }

    @SuppressWarnings("ReferenceEquality") // A shortcut: equal types that are not the same object match by name.
    private boolean sameShape(Type stored) {
        return stored == target.type() || !(stored instanceof StructType);
    }

    private int find(int position, List<Field> stored) {
        Field wanted = target.type().children().get(position);
        if (children == null) {
            children = new FieldMatcher(labels(target.type().children()), labels(stored));
        }
        List<Integer> found = rule == Rule.NAMES ? children.exactlyOf(position) : children.of(position);
        if (found.isEmpty() && rule == Rule.NAMES) {
            return inOtherCase(wanted.name(), stored);
        }
        if (found.size() > 1) {
            List<String> names = found.stream().map(i -> stored.get(i).name()).toList();
            throw new SchemaException("Column '" + wanted.name() + "' could mean any of " + names);
        }
        return found.isEmpty() ? -1 : found.get(0);
    }

    private int inOtherCase(String name, List<Field> stored) {
        if (byFoldedName == null) {
            byFoldedName = unambiguous(stored);
            byFoldedName
                    .keySet()
                    .retainAll(unambiguous(target.type().children()).keySet());
        }
        return byFoldedName.getOrDefault(Names.folded(name), -1);
    }

    /** The positions of the fields that have no sibling of the same name in another letter case. */
    private static Map<String, Integer> unambiguous(List<Field> fields) {
        Map<String, Integer> positions = new HashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            positions.merge(Names.folded(fields.get(i).name()), i, (one, another) -> -1);
        }
        positions.values().removeIf(position -> position < 0);
        return positions;
    }

    private List<Label> labels(List<Field> fields) {
        return fields.stream()
                .map(field -> new Label(field.name(), rule == Rule.NAMES ? null : field.id()))
                .toList();
    }

    private static void checkTypes(Field stored, Field wanted) {
        boolean fits = (stored.type() instanceof PrimitiveType from && wanted.type() instanceof PrimitiveType to)
                ? (Objects.equals(from, to) || Widening.isPossible(from, to))
                : stored.type().getClass() == wanted.type().getClass();
        if (!fits) {
            throw lossy(stored, wanted);
        }
    }

    /** Throws if only some values of the source's type can be read as the target's. */
    public void checkLossless() {
        if (source != null
                && source.type() instanceof PrimitiveType from
                && !Widening.isLossless(from, (PrimitiveType) target.type())) {
            throw lossy(source, target);
        }
    }

    private static SchemaException lossy(Field stored, Field wanted) {
        return new SchemaException("Column '" + stored.name() + "' is " + stored.type() + ", which cannot be read as "
                + wanted.type() + " without loss");
    }

    private int firstColumnOf(int position, List<Field> stored) {
        int[] firsts = firstColumnsOfChildren;
        if (firsts == null) {
            firsts = new int[stored.size()];
            for (int i = 0, next = firstColumn;
                    i < firsts.length;
                    next += stored.get(i++).leafCount()) {
                firsts[i] = next;
            }
            firstColumnsOfChildren = firsts;
        }
        return firsts[position];
    }
}
