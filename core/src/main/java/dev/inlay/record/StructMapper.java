package dev.inlay.record;

import dev.inlay.record.JavaShape.Slot;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.StructVector;
import org.jspecify.annotations.Nullable;

/** Maps structs, and the rows of a batch, to objects. */
final class StructMapper extends ColumnMapper {
    private final JavaShape.Struct struct;
    private final ColumnMapper[] components;

    /** For each component, its field in the vector, or -1. */
    private final int[] fields;

    StructMapper(Slot target, JavaShape.Struct struct, ColumnMapper[] components, int[] fields, String path) {
        super(target, path);
        this.struct = struct;
        this.components = components;
        this.fields = fields;
    }

    @Override
    Object convert(ColumnVector vector, int from, int to, long @Nullable [] present) {
        Object[] columns = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            ColumnVector field = fields[i] < 0 ? vector : ((StructVector) vector).field(fields[i]);
            columns[i] = components[i].map(field, from, to, present);
        }
        try {
            return struct.assembler().loop().assemble(columns, from, to, present);
        } catch (MappingFailure e) {
            throw misfit(e.slot, struct.assembler().problem(struct.javaClass(), e.getCause()), e.getCause());
        }
    }
}
