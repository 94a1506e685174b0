package dev.inlay.record;

import dev.inlay.record.Shape.Slot;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.StructVector;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Maps structs, and the rows of a batch, to records. */
final class StructMapper extends ColumnMapper {
    private final Shape.Struct struct;
    private final ColumnMapper[] components;

    /** For each component, its field in the vector, or -1. */
    private final int[] fields;

    StructMapper(Slot target, Shape.Struct struct, ColumnMapper[] components, int[] fields, String path) {
        super(target, path);
        this.struct = struct;
        this.components = components;
        this.fields = fields;
    }

    @Override
    Object convert(ColumnVector vector, int from, int to, long @Nullable [] present) {
        Assembler.Cursor cursor = new Assembler.Cursor(components.length);
        cursor.from = from;
        for (int i = 0; i < components.length; i++) {
            ColumnVector field = fields[i] < 0 ? vector : ((StructVector) vector).field(fields[i]);
            cursor.columns[i] = components[i].map(field, from, to, present);
        }
        try {
            return assemble(struct.assembler().handle(), cursor, to, present);
        } catch (RuntimeException e) {
            throw misfit(cursor.slot, "the constructor of " + struct.javaClass().getSimpleName() + " threw " + e, e);
        } catch (Throwable e) {
            throw Handles.unchecked(e);
        }
    }

    private static Object[] assemble(MethodHandle handle, Assembler.Cursor cursor, int to, long @Nullable [] present)
            throws Throwable {
        int from = cursor.from;
        Object[] records = new Object[to - from];
        for (int slot = from; slot < to; slot++) {
            if (has(present, slot)) {
                cursor.slot = slot;
                records[slot - from] = (Object) handle.invokeExact(cursor);
            }
        }
        return records;
    }
}
