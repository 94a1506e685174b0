package dev.inlay.protobuf;

import dev.inlay.InvalidValueException;
import dev.inlay.vector.ColumnVector;

/** Turns a run of a vector's slots into the values that a field's setter takes. It keeps no state. */
interface SlotValues {
    /**
     * An array of the field's {@link FieldAccess#carrier} that starts with slot {@code from}.
     *
     * @param present for each of the slots, whether its value is needed. The others may be null or mean nothing.
     * @throws UnreadableSlot if a value does not fit
     */
    Object read(ColumnVector vector, int from, boolean[] present);

    /** Makes one value. It throws {@link InvalidValueException} if that does not fit. */
    interface Conversion {
        Object apply(ColumnVector vector, int slot);
    }

    /** Makes objects one at a time. */
    static SlotValues each(String path, Conversion conversion) {
        return (vector, from, present) -> {
            Object[] values = new Object[present.length];
            int i = 0;
            try {
                for (; i < present.length; i++) {
                    if (present[i]) {
                        values[i] = conversion.apply(vector, from + i);
                    }
                }
            } catch (InvalidValueException e) {
                throw new UnreadableSlot(from + i, path, e.getMessage());
            }
            return values;
        };
    }
}
