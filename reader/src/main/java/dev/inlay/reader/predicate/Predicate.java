package dev.inlay.reader.predicate;

import dev.inlay.metadata.Statistics;
import dev.inlay.schema.Column;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import java.util.ArrayList;
import java.util.List;

/** A filter on one file's columns. NOT has been pushed into the leaves, so each part is simply true or false of a row. */
public sealed interface Predicate permits Predicate.Constant, Predicate.Compound, Predicate.ColumnTest, RowNumberTest {

    /** The parts of an AND or an OR; the others have none. */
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

    /** A test that reads one leaf of the file's schema. */
    sealed interface ColumnTest extends Predicate permits NullTest, ValueTest {
        Column column();

        /** What the statistics of a chunk or a page prove about its rows. */
        Verdict onRows(Statistics statistics, long rowCount);
    }

    /** Whether the field at {@code depth} of the column's fields is null. No list or map encloses that field. */
    record NullTest(Column column, int depth, boolean isNull) implements ColumnTest {
        /** The test, or a constant if the schema already says that the field is never null. */
        static Predicate of(Column column, int depth, boolean isNull) {
            return column.definitionLevel(depth) == 0 ? Constant.of(!isNull) : new NullTest(column, depth, isNull);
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
