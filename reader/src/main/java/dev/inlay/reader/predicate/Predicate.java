package dev.inlay.reader.predicate;

import dev.inlay.schema.Column;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import java.util.ArrayList;
import java.util.List;

/** A filter on one file's columns. NOT has been pushed into the leaves, so each part is simply true or false of a row. */
public sealed interface Predicate
        permits Predicate.Constant, Predicate.And, Predicate.Or, Predicate.NullTest, ValueTest, RowNumberTest {
    /** The AND of any number of parts. */
    static Predicate allOf(List<Predicate> parts) {
        JunctionBuilder all = new JunctionBuilder(true);
        parts.forEach(all::add);
        return all.result();
    }

    /** The parts of an AND or an OR; the others have none. */
    default List<Predicate> parts() {
        return List.of();
    }

    /** Every row matches, or none. */
    enum Constant implements Predicate {
        TRUE,
        FALSE;

        static Constant of(boolean matches) {
            return matches ? TRUE : FALSE;
        }
    }

    /** Two or more parts, none of them a constant or an AND. */
    record And(List<Predicate> parts) implements Predicate {
        public And {
            parts = List.copyOf(parts);
        }

        @Override
        public String toString() {
            return join(parts, " AND ");
        }
    }

    /** Two or more parts, none of them a constant or an OR. */
    record Or(List<Predicate> parts) implements Predicate {
        public Or {
            parts = List.copyOf(parts);
        }

        @Override
        public String toString() {
            return join(parts, " OR ");
        }
    }

    /** Whether the field at {@code depth} of the column's fields is null. No list or map encloses that field. */
    record NullTest(Column column, int depth, boolean isNull) implements Predicate {
        /** The test, or a constant if the schema already says that the field is never null. */
        static Predicate of(Column column, int depth, boolean isNull) {
            return column.definitionLevel(depth) == 0 ? Constant.of(!isNull) : new NullTest(column, depth, isNull);
        }

        static Predicate hasValue(Column column) {
            return of(column, column.fields().size() - 1, false);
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

    private static String join(List<Predicate> parts, String connective) {
        List<String> texts = new ArrayList<>();
        for (Predicate part : parts) {
            boolean grouped =
                    part instanceof And || part instanceof Or || (part instanceof ValueTest test && test.isMerged());
            texts.add(grouped ? "(" + part + ")" : part.toString());
        }
        return String.join(connective, texts);
    }
}
