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

        /** Whether the last values were all {@link #nearby} and none was new, as the next then likely are. */
        private boolean settled;

        OfNumbers(PrimitiveType type) {
            this.numbers = new NumberKeys(type, false);
        }

        @Override
        void assign(ColumnVector values, int[] ids) {
            // Nulls pass for the key in the middle, which was the first to be given a place.
            long[] keys = numbers.of(values, false, lowest + NEARBY / 2);
            if (settled && assignNearby(keys, values.size(), ids)) {
                NumberKeys.forEachNull(values, slot -> ids[slot] = table.idOfNull());
            } else {
                assignEach(values, keys, ids);
            }
        }

        /** Returns false, with wrong ids, if any key is new or far off. Without calls and branches, the loop is unrolled. */
        private boolean assignNearby(long[] keys, int size, int[] ids) {
            int[] known = nearby;
            long first = lowest;
            long places = 0;
            int signs = 0;
            for (int i = 0; i < size; i++) {
                long place = keys[i] - first;
                int id = known[(int) place & (known.length - 1)] - 1;
                places |= place;
                signs |= id;
                ids[i] = id;
            }
            return signs >= 0 && places >= 0 && places < known.length;
        }

        private void assignEach(ColumnVector values, long[] keys, int[] ids) {
            long[] validity = values.validity();
            int size = values.size();
            if (nearby.length == 0 && size >= NEARBY / 8 && !values.isNull(0)) {
                nearby = new int[NEARBY];
                lowest = keys[0] - NEARBY / 2;
            }
            int[] known = nearby;
            long first = lowest;
            int idsBefore = table.size();
            boolean allNearby = known.length > 0;
            for (int i = 0; i < size; i++) {
                long place = keys[i] - first;
                if (validity != null && !Bitmaps.get(validity, i)) {
                    ids[i] = table.idOfNull();
                } else if (place < 0 || place >= known.length) {
                    ids[i] = table.idOf(keys[i]);
                    allNearby = false;
                } else {
                    if (known[(int) place] == 0) {
                        known[(int) place] = table.idOf(keys[i]) + 1;
                    }
                    ids[i] = known[(int) place] - 1;
                }
            }
            settled = allNearby && table.size() == idsBefore;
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
