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
        private static final int NEARBY = 1 << 13;

        private final NumberKeys numbers;

        /** One more than the id of each key from {@link #lowest} on, or 0. Codes and dates thus need no hashing. */
        private int[] nearby = {};

        private long lowest;

        OfNumbers(PrimitiveType type) {
            this.numbers = new NumberKeys(type, false);
        }

        @Override
        void assign(ColumnVector values, int[] ids) {
            long[] keys = numbers.of(values);
            long[] validity = values.validity();
            int size = values.size();
            if (nearby.length == 0 && size >= NEARBY / 8 && !values.isNull(0)) {
                nearby = new int[NEARBY];
                lowest = keys[0] - NEARBY / 2;
            }
            int[] known = nearby;
            long first = lowest;
            for (int i = 0; i < size; i++) {
                long place = keys[i] - first;
                if (validity != null && !Bitmaps.get(validity, i)) {
                    ids[i] = table.idOfNull();
                } else if (place < 0 || place >= known.length) {
                    ids[i] = table.idOf(keys[i]);
                } else {
                    if (known[(int) place] == 0) {
                        known[(int) place] = table.idOf(keys[i]) + 1;
                    }
                    ids[i] = known[(int) place] - 1;
                }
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
