package dev.inlay.schema;

import dev.inlay.SchemaException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A group of named fields.
 *
 * @param logical {@link LogicalType.Variant} or {@link LogicalType.Simple#NONE}
 */
public record StructType(List<Field> fields, LogicalType logical) implements Type {
    public StructType {
        fields = List.copyOf(fields);
        if (logical != LogicalType.Simple.NONE && !(logical instanceof LogicalType.Variant)) {
            throw new SchemaException(logical + " cannot annotate a struct");
        }
    }

    public StructType(List<Field> fields) {
        this(fields, LogicalType.Simple.NONE);
    }

    @Override
    public Layout layout() {
        return Layout.STRUCTS;
    }

    @Override
    public List<Field> children() {
        return fields;
    }

    @Override
    public StructType withChildren(List<Field> children) {
        return new StructType(children, logical);
    }

    @Override
    public String toString() {
        return fields.stream().map(Field::toString).collect(Collectors.joining(", ", "struct<", ">"));
    }
}
