package dev.inlay.reader.summary;

import dev.inlay.schema.Layout;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct values of one key of a grouping from 0. Null is a value like any other. */
abstract class KeyIds {
    final LongIds table = new LongIds();

    static KeyIds of(PrimitiveType type) {
        return type.layout() == Layout.BINARIES ? new BinaryKeyIds(type) : new OfNumbers(type);
    }

    /** Puts the id of each slot's value in {@code ids}. */
    abstract void assign(ColumnVector values, int[] ids);

    /** The values that have these ids. */
    abstract ColumnVector values(int[] ids);

    /** All ids by ascending value, with null last. */
    abstract int[] sorted();

    long byteCount() {
        return table.byteCount();
    }

    final long @Nullable [] validity(int[] ids) {
        return Accumulator.validity(ids, id -> !table.isNull(id));
    }

    private static final class OfNumbers extends KeyIds {
        private final NumberKeys numbers;

        OfNumbers(PrimitiveType type) {
            this.numbers = new NumberKeys(type, false);
        }

        @Override
        void assign(ColumnVector values, int[] ids) {
            long[] keys = numbers.of(values);
            long[] validity = values.validity();
            for (int i = 0, size = values.size(); i < size; i++) {
                ids[i] = validity == null || Bitmaps.get(validity, i) ? table.idOf(keys[i]) : table.idOfNull();
            }
        }

        @Override
        ColumnVector values(int[] ids) {
            long[] keys = new long[ids.length];
            for (int i = 0; i < ids.length; i++) {
                keys[i] = table.key(ids[i]);
            }
            return numbers.vector(keys, validity(ids));
        }

        @Override
        int[] sorted() {
            return table.sorted();
        }
    }
}
