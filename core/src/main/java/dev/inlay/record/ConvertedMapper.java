package dev.inlay.record;

import dev.inlay.record.JavaShape.Slot;
import dev.inlay.vector.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Maps a column to the class that a converter stores, and then converts each value. */
final class ConvertedMapper extends ColumnMapper {
    private final JavaShape.Converted shape;
    private final ColumnMapper stored;
    private final boolean nullable;

    ConvertedMapper(Slot target, JavaShape.Converted shape, ColumnMapper stored, String path) {
        super(target, path);
        this.shape = shape;
        this.stored = stored;
        this.nullable = target.nullable();
    }

    @Override
    Object convert(ColumnVector vector, int from, int to, long @Nullable [] present) {
        Object[] values = (Object[]) stored.convert(vector, from, to, present);
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value != null) {
                try {
                    values[i] = shape.fromStored().apply(value);
                } catch (RuntimeException e) {
                    throw misfit(from + i, problem(e.toString()), e);
                }
                if (values[i] == null && !nullable) {
                    throw misfit(from + i, problem("its converter returned null"), null);
                }
            }
        }
        return values;
    }

    private String problem(String reason) {
        return "the value makes no " + shape.javaClass().getSimpleName() + ": " + reason;
    }
}
