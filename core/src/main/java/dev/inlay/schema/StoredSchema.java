package dev.inlay.schema;

import dev.inlay.schema.LogicalType.Simple;
import dev.inlay.schema.StoredField.Group;
import dev.inlay.schema.StoredField.Leaf;
import dev.inlay.schema.StoredField.Repetition;
import dev.inlay.schema.StoredField.Shape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A schema as a footer or {@code message} text spells it: lists and maps are still groups of repeated fields. */
public record StoredSchema(String name, List<StoredField> fields) {
    public StoredSchema {
        fields = List.copyOf(fields);
    }

    /** The standard form of {@code schema}, with three levels for each list and map. */
    public static StoredSchema of(Schema schema) {
        return new StoredSchema(schema.name(), store(schema.fields()));
    }

    /**
     * What this schema means, in standard or legacy form.
     *
     * @param unstored receives the {@link Column#index()} of each column that has no chunks: the always-null value that
     *     is given to a map of keys alone
     */
    public Schema resolve(BitSet unstored) {
        return Schema.of(new NestingRules(unstored).fields(fields)).withName(name);
    }

    private static List<StoredField> store(List<Field> fields) {
        List<StoredField> stored = new ArrayList<>(fields.size());
        for (Field field : fields) {
            stored.add(store(field));
        }
        return stored;
    }

    private static StoredField store(Field field) {
        Repetition repetition = field.nullable() ? Repetition.OPTIONAL : Repetition.REQUIRED;
        if (field.type() instanceof PrimitiveType primitive) {
            return new Leaf(field.name(), repetition, field.id(), primitive);
        }
        List<StoredField> children = store(field.type().children());
        if (field.type() instanceof StructType struct) {
            return new Group(field.name(), repetition, field.id(), Shape.STRUCT, struct.logical(), children);
        }
        boolean list = field.type() instanceof ListType;
        Group entries =
                new Group(list ? "list" : "key_value", Repetition.REPEATED, null, Shape.STRUCT, Simple.NONE, children);
        return new Group(
                field.name(), repetition, field.id(), list ? Shape.LIST : Shape.MAP, Simple.NONE, List.of(entries));
    }

    /** The {@code message} text, with legacy forms as they are. */
    @Override
    public String toString() {
        return MessagePrinter.print(this);
    }
}
