package dev.inlay.reader.predicate;

import dev.inlay.metadata.Statistics;
import dev.inlay.schema.Column;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A filter on one file's columns. NOT has been pushed into the leaves, so each part is simply true or false of a row, or
 * within an {@link AnyElement}, of an element.
 */
public sealed interface Predicate
        permits Predicate.Constant,
                Predicate.Compound,
                Predicate.Complement,
                Predicate.Routed,
                Predicate.AnyElement,
                Predicate.ColumnTest,
                JointTest,
                RowNumberTest {

    /** The parts of an AND or an OR, or the operand of a complement; the others have none. */
    default List<Predicate> parts() {
        return List.of();
    }

    /** The tests of columns, at any depth. */
    default List<ColumnTest> columnTests() {
        List<ColumnTest> tests = new ArrayList<>(this instanceof ColumnTest test ? List.of(test) : List.of());
        for (Predicate part : parts()) {
            tests.addAll(part.columnTests());
        }
        return tests;
    }

    /** Every row matches, or none. */
    enum Constant implements Predicate {
        TRUE,
        FALSE;

        static Constant of(boolean matches) {
            return matches ? TRUE : FALSE;
        }
    }

    /** The AND of two or more parts if {@code all}, else their OR. No part is a constant, or a compound of its own kind. */
    record Compound(boolean all, List<Predicate> parts) implements Predicate {
        @Override
        public String toString() {
            List<String> texts = new ArrayList<>();
            for (Predicate part : parts) {
                boolean grouped = part instanceof Compound || (part instanceof ValueTest test && test.isMerged());
                texts.add(grouped ? "(" + part + ")" : part.toString());
            }
            return String.join(all ? " AND " : " OR ", texts);
        }
    }

    /** True exactly where the operand is not. Unlike SQL's NOT, it takes in the rows that a null leaves out. */
    record Complement(Predicate operand) implements Predicate {
        static Predicate of(Predicate operand) {
            if (operand instanceof Constant) {
                return Constant.of(operand == Constant.FALSE);
            } else if (operand instanceof NullTest test) {
                return new NullTest(test.column, test.depth, !test.isNull);
            }
            return operand instanceof Complement twice ? twice.operand : new Complement(operand);
        }

        @Override
        public List<Predicate> parts() {
            return List.of(operand);
        }
    }

    /** Whether the route leads to a slot that passes a test of one column. */
    record Routed(Route route, Predicate test) implements Predicate {
        /** The route is null if it leads nowhere. */
        static Predicate of(@Nullable Route route, Predicate test) {
            if (route == null || test == Constant.FALSE) {
                return Constant.FALSE;
            }
            return test == Constant.TRUE && route.lookups().isEmpty() ? test : new Routed(route, test);
        }

        @Override
        public List<ColumnTest> columnTests() {
            List<ColumnTest> tests = route.columnTests();
            tests.addAll(test.columnTests());
            return tests;
        }
    }

    /** Whether the route leads to a list or map with an element that matches. The {@code list} is as a column shows it. */
    record AnyElement(Route route, NullTest list, Predicate element) implements Predicate {
        /** The route is null if it leads nowhere. */
        static Predicate of(@Nullable Route route, NullTest list, Predicate element) {
            return route == null || element == Constant.FALSE ? Constant.FALSE : new AnyElement(route, list, element);
        }

        @Override
        public List<ColumnTest> columnTests() {
            List<ColumnTest> tests = route.columnTests();
            tests.add(list);
            tests.addAll(element.columnTests());
            return tests;
        }
    }

    /** A test that reads one leaf of the file's schema. */
    sealed interface ColumnTest extends Predicate permits NullTest, ValueTest {
        Column column();

        /** What the statistics of a chunk or a page prove about the slots of the tested field. */
        Verdict onRows(Statistics statistics, long rowCount);
    }

    /** Whether the field at {@code depth} of the column's fields is null. */
    record NullTest(Column column, int depth, boolean isNull) implements ColumnTest {
        /** The test, or a constant if the schema already says that the field is never null. */
        static Predicate of(Column column, int depth, boolean isNull) {
            // A slot is null if its field is, or a struct between that and the list or map that gives it the slot.
            List<Field> fields = column.fields();
            for (int at = depth; at == depth || (at >= 0 && fields.get(at).type() instanceof StructType); at--) {
                if (fields.get(at).nullable()) {
                    return new NullTest(column, depth, isNull);
                }
            }
            return Constant.of(!isNull);
        }

        static Predicate hasValue(Column column) {
            return of(column, column.fields().size() - 1, false);
        }

        @Override
        public Verdict onRows(Statistics statistics, long rowCount) {
            if (!statistics.mayHaveNulls()) {
                return Verdict.of(!isNull);
            }
            // Entries without a value are nulls of the tested field only if nothing under it can be null or empty.
            boolean sameNulls = column.definitionLevel(depth) == column.maxDefinitionLevel();
            return sameNulls && statistics.isAllNull() ? Verdict.of(isNull) : Verdict.SOME;
        }

        @Override
        public String toString() {
            List<String> names = new ArrayList<>();
            for (Field field : column.fields().subList(0, depth + 1)) {
                names.add(field.name());
            }
            return ColumnPath.of(names) + (isNull ? " IS NULL" : " IS NOT NULL");
        }
    }
}
