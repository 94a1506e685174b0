package dev.inlay.reader.predicate;

import dev.inlay.SchemaException;
import dev.inlay.filter.Filter;
import dev.inlay.filter.Junction;
import dev.inlay.reader.match.FieldMatch;
import dev.inlay.reader.predicate.Predicate.Constant;
import dev.inlay.reader.predicate.Predicate.NullTest;
import dev.inlay.reader.source.Numerals;
import dev.inlay.schema.Column;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A filter whose names and literals are bound to a scan's schema, ready to be fitted to each file. Thread-safe. */
public final class BoundFilter {
    private final Schema schema;
    private final Map<String, Numerals> numerals;
    private final Set<String> rowNumbers;
    private final Node root;

    /**
     * Throws {@link SchemaException} for an unknown column or a literal that does not fit its column.
     *
     * @param numerals the top-level text columns that also compare with numbers
     * @param rowNumbers the top-level columns that hold each row's position in its file
     */
    public BoundFilter(Filter filter, Schema schema, Map<String, Numerals> numerals, Set<String> rowNumbers) {
        this.schema = schema;
        this.numerals = numerals;
        this.rowNumbers = rowNumbers;
        this.root = bind(filter, false);
    }

    /**
     * The predicate on one file's columns.
     *
     * @param file the match of the scan's schema with the file's
     * @param constants partition columns by top-level name, as vectors of one slot in the scan's type
     */
    public Predicate forFile(FieldMatch file, Map<String, ColumnVector> constants) {
        return fit(root, file, constants);
    }

    /** Whether any row with these constants can match, whatever its other columns hold. */
    public boolean mayMatch(Map<String, ColumnVector> constants) {
        return fit(root, null, constants) != Constant.FALSE;
    }

    private Node bind(Filter filter, boolean negated) {
        if (filter instanceof Filter.Not not) {
            return bind(not.operand(), !negated);
        } else if (filter instanceof Filter.Condition condition) {
            return bindCondition(condition, negated);
        }
        Junction junction = (Junction) filter;
        boolean all = (junction.connective() == Junction.Connective.AND) != negated;
        List<Node> parts = new ArrayList<>();
        for (Filter part : junction.parts()) {
            Node node = bind(part, negated);
            parts.addAll(node instanceof Branch branch && branch.all == all ? branch.parts : List.of(node));
        }
        List<Node> merged = mergeByColumn(all, parts);
        return merged.size() == 1 ? merged.get(0) : new Branch(all, merged);
    }

    private Node bindCondition(Filter.Condition condition, boolean negated) {
        List<Field> fields = schema.fieldsAlong(condition.column());
        for (Field parent : fields.subList(0, fields.size() - 1)) {
            if (!(parent.type() instanceof StructType)) {
                throw new SchemaException("Cannot filter on " + condition.column() + ": it is inside the list or map "
                        + parent.name() + ", so a row has any number of them; test them after reading");
            }
        }
        List<Integer> positions = schema.positionsAlong(condition.column());
        Field field = fields.get(fields.size() - 1);
        if (condition instanceof Filter.IsNull) {
            return new Nullness(positions, !negated);
        }
        if (!(field.type() instanceof PrimitiveType type)) {
            throw new SchemaException("Column " + condition.column() + " is " + field.type()
                    + ", which only IS NULL and IS NOT NULL can test");
        } else if (isAlwaysNull(type)) {
            return new Branch(false, List.of());
        }
        Numerals spelling = fields.size() == 1 ? numerals.get(field.name()) : null;
        NumeralCondition numeric = spelling == null ? null : NumeralCondition.of(condition, spelling);
        if (numeric != null) {
            return new Numeric(positions, type, numeric, negated);
        }
        Intervals values = new Literals(condition.column(), type, null).matching(condition);
        return new Membership(
                positions, type, negated ? values.complement() : values, negated ? condition.not() : condition);
    }

    /** Merging is sound because all memberships of one column are false for the same rows: those where it is null. */
    private static List<Node> mergeByColumn(boolean all, List<Node> parts) {
        List<Node> merged = new ArrayList<>();
        Map<List<Integer>, List<Membership>> byColumn = new HashMap<>();
        for (Node part : parts) {
            if (part instanceof Membership membership) {
                byColumn.putIfAbsent(membership.positions, new ArrayList<>());
                byColumn.get(membership.positions).add(membership);
            }
        }
        for (Node part : parts) {
            if (part instanceof Membership membership) {
                List<Membership> alike = byColumn.remove(membership.positions);
                if (alike != null) {
                    merged.add(alike.size() == 1 ? membership : Membership.merge(all, alike));
                }
            } else {
                merged.add(part);
            }
        }
        return merged;
    }

    /** Without a file, whatever is not constant may be true. */
    private Predicate fit(Node node, @Nullable FieldMatch file, Map<String, ColumnVector> constants) {
        if (node instanceof Leaf leaf) {
            String name = schema.field(leaf.positions().get(0)).name();
            ColumnVector constant = constants.get(name);
            if (constant != null) {
                return Constant.of(leaf.matches(constant));
            } else if (rowNumbers.contains(name)) {
                return leaf instanceof Membership membership
                        ? new RowNumberTest(membership.setFor(Type.int64()), membership.source, 0)
                        : Constant.of(!((Nullness) leaf).isNull);
            }
            return file == null ? Constant.TRUE : leaf.on(file.descendant(leaf.positions()));
        }
        Branch branch = (Branch) node;
        JunctionBuilder junction = new JunctionBuilder(branch.all);
        for (Node part : branch.parts) {
            if (!junction.add(fit(part, file, constants))) {
                break;
            }
        }
        return junction.result();
    }

    private static boolean isAlwaysNull(PrimitiveType type) {
        return type.logical() == LogicalType.Simple.UNKNOWN;
    }

    private sealed interface Node {}

    /** The AND of its parts if {@code all}, else their OR. */
    private record Branch(boolean all, List<Node> parts) implements Node {}

    private sealed interface Leaf extends Node {
        /** Where the field is in the scan's schema. */
        List<Integer> positions();

        boolean matches(ColumnVector constant);

        Predicate on(FieldMatch field);
    }

    private record Nullness(List<Integer> positions, boolean isNull) implements Leaf {
        @Override
        public boolean matches(ColumnVector constant) {
            return constant.isNull(0) == isNull;
        }

        @Override
        public Predicate on(FieldMatch field) {
            Column best = null;
            for (Column column : field.columns()) {
                // The always-null value of a map that stores only keys has no chunk. It never comes first.
                if (best == null || (!isAlwaysNull(column.type()) && rank(column) < rank(best))) {
                    best = column;
                }
            }
            return best == null ? Constant.of(isNull) : NullTest.of(best, field.depth(), isNull);
        }

        /** The levels of any leaf show whether the field is null. Flat leaves read fastest, and if a leaf has no nulls
         * of its own, its null count is the field's. */
        private static long rank(Column column) {
            return ((long) column.maxRepetitionLevel() << 32) + column.maxDefinitionLevel();
        }
    }

    private record Numeric(List<Integer> positions, PrimitiveType type, NumeralCondition numeric, boolean negated)
            implements Leaf {
        @Override
        public boolean matches(ColumnVector constant) {
            return !constant.isNull(0) && numeric.matches(((BinaryVector) constant).string(0)) != negated;
        }

        @Override
        public Predicate on(FieldMatch field) {
            if (field.columns().isEmpty() || isAlwaysNull(field.columns().get(0).type())) {
                return Constant.FALSE;
            }
            Intervals texts = numeric.onStoredText();
            Filter source = negated ? numeric.condition().not() : numeric.condition();
            return new Membership(positions, type, negated ? texts.complement() : texts, source).on(field);
        }
    }

    private static final class Membership implements Leaf {
        private final List<Integer> positions;
        private final PrimitiveType type;
        private final Intervals values;
        private final Filter source;

        private final Map<PrimitiveType, ValueSet> byOtherType = new ConcurrentHashMap<>();
        private volatile @Nullable ValueSet inScanType;

        Membership(List<Integer> positions, PrimitiveType type, Intervals values, Filter source) {
            this.positions = positions;
            this.type = type;
            this.values = values;
            this.source = source;
        }

        static Membership merge(boolean all, List<Membership> parts) {
            List<Intervals> sets = new ArrayList<>();
            List<Filter> sources = new ArrayList<>();
            for (Membership part : parts) {
                sets.add(part.values);
                sources.add(part.source);
            }
            Membership first = parts.get(0);
            return all
                    ? new Membership(first.positions, first.type, Intervals.intersection(sets), Filter.allOf(sources))
                    : new Membership(first.positions, first.type, Intervals.union(sets), Filter.anyOf(sources));
        }

        @Override
        public List<Integer> positions() {
            return positions;
        }

        @Override
        public boolean matches(ColumnVector constant) {
            long[] matches = new long[1];
            setFor(type).test(constant, matches);
            return matches[0] != 0;
        }

        @Override
        public Predicate on(FieldMatch field) {
            List<Column> columns = field.columns();
            if (columns.isEmpty() || isAlwaysNull(columns.get(0).type())) {
                return Constant.FALSE;
            }
            Column column = columns.get(0);
            ValueSet set = setFor(column.type());
            return switch (set.overall()) {
                case NONE -> Constant.FALSE;
                case SOME -> new ValueTest(column, set, source);
                case ALL -> NullTest.hasValue(column);
            };
        }

        @SuppressWarnings("ReferenceEquality") // A scan of one file need not pay for linking a record's hashCode.
        private ValueSet setFor(PrimitiveType stored) {
            if (stored != type) {
                return byOtherType.computeIfAbsent(stored, other -> {
                    boolean integersAsDoubles = type.kind() == Kind.DOUBLE && other.isInteger();
                    return ValueSet.of(integersAsDoubles ? Literals.onIntegers(source) : values, other);
                });
            }
            ValueSet set = inScanType;
            if (set == null) {
                set = ValueSet.of(values, type);
                inScanType = set;
            }
            return set;
        }
    }
}
