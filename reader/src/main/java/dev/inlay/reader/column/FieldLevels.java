package dev.inlay.reader.column;

import dev.inlay.schema.Column;
import dev.inlay.schema.StructType;

/**
 * How to find one field of a column's path in the column's levels.
 *
 * @param repetition an entry with a higher repetition level continues a slot of the field, and starts none
 * @param slot below this definition level an enclosing list is null or empty, and the field has no slot
 * @param present from this definition level on, the slot is not null
 */
public record FieldLevels(int repetition, int slot, int present) {
    /** The levels of the field at {@code depth} of the column's fields. */
    public static FieldLevels of(Column column, int depth) {
        int enclosing = depth - 1;
        while (enclosing >= 0 && column.fields().get(enclosing).type() instanceof StructType) {
            enclosing--;
        }
        int slot = enclosing < 0 ? 0 : column.definitionLevel(enclosing) + 1;
        return new FieldLevels(column.repetitionLevel(depth), slot, column.definitionLevel(depth));
    }
}
