package dev.inlay.avro;

import static java.util.Objects.requireNonNull;

import dev.inlay.vector.ColumnVector;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes Avro's objects from one vector. Working a column at a time keeps every loop small and of one type, whatever the
 * record looks like. A mapper belongs to one thread, so it may remember dictionary entries.
 */
interface DatumMapper {
    /** A new array with the object of each of these slots. */
    @Nullable
    Object[] map(ColumnVector vector, int[] slots);

    /** Makes the object of one slot, for the types that are too rare to have a loop of their own. */
    interface Single {
        Object map(ColumnVector vector, int slot);
    }

    static DatumMapper each(Single single) {
        return (vector, slots) -> {
            Object[] values = new Object[slots.length];
            for (int i = 0; i < slots.length; i++) {
                values[i] = single.map(vector, slots[i]);
            }
            return values;
        };
    }

    /** This mapper, with each of its objects changed. It must not be given nulls. */
    default DatumMapper andThen(UnaryOperator<Object> change) {
        return (vector, slots) -> {
            @Nullable Object[] values = map(vector, slots);
            for (int i = 0; i < values.length; i++) {
                values[i] = change.apply(requireNonNull(values[i]));
            }
            return values;
        };
    }
}
