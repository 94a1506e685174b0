package dev.inlay.avro;

import dev.inlay.InvalidValueException;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Makes Avro's {@code Utf8}s: one for each entry of a dictionary, as parquet-avro does, or else one for each slot. */
final class Utf8Mapper implements DatumMapper {
    private @Nullable BinaryVector dictionary;

    /** Each entry is made when a row first has it, since the others may not be text at all. */
    private @Nullable Utf8[] entries = {};

    @Override
    public Object[] map(ColumnVector vector, int[] slots) {
        BinaryVector texts = (BinaryVector) vector;
        BinaryVector current = texts.dictionary();
        int[] ids = texts.ids();
        Object[] values = new Object[slots.length];
        if (current == null || ids == null) {
            for (int i = 0; i < slots.length; i++) {
                values[i] = text(texts, slots[i]);
            }
            return values;
        } else if (current != dictionary) {
            dictionary = current;
            entries = new Utf8[current.size()];
        }
        @Nullable Utf8[] made = entries;
        for (int i = 0; i < slots.length; i++) {
            int id = ids[slots[i]];
            Utf8 text = made[id];
            if (text == null) {
                text = text(current, id);
                made[id] = text;
            }
            values[i] = text;
        }
        return values;
    }

    private static Utf8 text(BinaryVector texts, int slot) {
        if (!dev.inlay.vector.Utf8.isValid(texts.array(), texts.start(slot), texts.length(slot))) {
            throw new InvalidValueException("the bytes are not UTF-8");
        }
        return new Utf8(texts.bytes(slot));
    }
}
