package dev.inlay.schema;

import dev.inlay.schema.StoredField.Group;
import dev.inlay.schema.StoredField.Leaf;
import dev.inlay.schema.StoredField.Repetition;
import dev.inlay.schema.StoredField.Shape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Finds the lists and maps in a stored schema.
 *
 * <p>Each repeated field becomes exactly one list or map, and each optional field exactly one nullable field, in the
 * same order from the root. That is why {@link Column} can derive a file's levels from the result.
 */
final class NestingRules {
    private final BitSet unstored;
    private int columnCount;

    NestingRules(BitSet unstored) {
        this.unstored = unstored;
    }

    List<Field> fields(List<StoredField> stored) {
        List<Field> fields = new ArrayList<>(stored.size());
        for (StoredField field : stored) {
            fields.add(field(field));
        }
        return fields;
    }

    private Field field(StoredField stored) {
        Type type = isRepeated(stored) ? Type.listOfRequired(type(stored)) : type(stored);
        return new Field(stored.name(), type, stored.repetition() == Repetition.OPTIONAL, stored.id());
    }

    /** The type of one occurrence. A group that is not built as its annotation claims is a struct. */
    private Type type(StoredField stored) {
        if (stored instanceof Leaf leaf) {
            columnCount++;
            return leaf.type();
        }
        Group group = (Group) stored;
        List<StoredField> children = group.children();
        if (group.shape() != Shape.STRUCT && children.size() == 1 && isRepeated(children.get(0))) {
            if (group.shape() == Shape.LIST) {
                return new ListType(element(group, children.get(0)));
            } else if (children.get(0) instanceof Group entry
                    && !entry.children().isEmpty()
                    && entry.children().size() <= 2) {
                return map(entry.children());
            }
        }
        return new StructType(fields(children), group.logical());
    }

    /** The format's five rules: under the first four the repeated field is the element, else its only child is. */
    private Field element(Group list, StoredField repeated) {
        if (repeated instanceof Group group
                && group.children().size() == 1
                && !isRepeated(group.children().get(0))
                && !group.name().equals("array")
                && !group.name().equals(list.name().concat("_tuple"))) {
            return field(group.children().get(0));
        }
        return new Field(repeated.name(), type(repeated), false, repeated.id());
    }

    private MapType map(List<StoredField> entry) {
        Field key = field(entry.get(0));
        if (entry.size() == 2) {
            return new MapType(key, field(entry.get(1)));
        }
        unstored.set(columnCount++);
        return new MapType(
                key, Field.optional("value", PrimitiveType.of(PhysicalType.INT32, LogicalType.Simple.UNKNOWN)));
    }

    private static boolean isRepeated(StoredField field) {
        return field.repetition() == Repetition.REPEATED;
    }
}
