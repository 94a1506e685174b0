package dev.inlay.reader.summary;

import dev.inlay.reader.engine.ValueBounds;
import dev.inlay.schema.Layout;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ValueOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The least or the greatest value. Of the two zeros, which filters hold to be equal, -0.0 is taken to be the less. */
abstract class Extreme extends Accumulator {
    final boolean greatest;

    Extreme(boolean greatest) {
        this.greatest = greatest;
    }

    static Extreme of(PrimitiveType type, boolean greatest) {
        return type.layout() == Layout.BINARIES ? new OfBinaries(type, greatest) : new OfNumbers(type, greatest);
    }

    @Override
    final boolean isAnsweredBy(ValueBounds bounds) {
        return bounds.isAllNull() || bounds.isExact(greatest);
    }

    @Override
    final void add(ValueBounds bounds, int group) {
        if (!bounds.isAllNull()) {
            add(Objects.requireNonNull(bounds.bound(greatest)), new GroupedRows(1, new int[] {group}, null, group + 1));
        }
    }

    private static final class OfNumbers extends Extreme {
        private final NumberKeys numbers;
        private final ValueCount count = new ValueCount(false);

        /** The least key of each group. Keys are reversed for the greatest value. */
        private long[] least = {};

        OfNumbers(PrimitiveType type, boolean greatest) {
            super(greatest);
            this.numbers = new NumberKeys(type, true);
        }

        @Override
        void grow(int capacity) {
            int before = least.length;
            count.grow(capacity);
            least = Arrays.copyOf(least, capacity);
            Arrays.fill(least, before, capacity, Long.MAX_VALUE);
        }

        @Override
        void add(ColumnVector values, GroupedRows rows) {
            count.add(values, rows);
            long[] keys = numbers.of(values, greatest, Long.MAX_VALUE);
            long[] held = least;
            int[] groups = rows.groups();
            int[] starts = rows.runStarts();
            for (int i = 0, size = starts == null ? rows.rowCount() : 0; i < size; i++) {
                if (keys[i] < held[groups[i]]) {
                    held[groups[i]] = keys[i];
                }
            }
            for (int run = 0; starts != null && run + 1 < starts.length; run++) {
                long best = held[groups[run]];
                for (int i = starts[run], end = starts[run + 1]; i < end; i++) {
                    best = Math.min(best, keys[i]);
                }
                held[groups[run]] = best;
            }
        }

        @Override
        void merge(Accumulator other, int[] from, int[] to) {
            OfNumbers that = (OfNumbers) other;
            count.merge(that.count, from, to);
            for (int i = 0; i < from.length; i++) {
                least[to[i]] = Math.min(least[to[i]], that.least[from[i]]);
            }
        }

        @Override
        ColumnVector results(int[] groups) {
            long[] keys = Arrays.stream(groups)
                    .mapToLong(group -> greatest ? ~least[group] : least[group])
                    .toArray();
            return numbers.vector(keys, count.validity(groups));
        }

        @Override
        long byteCount() {
            return count.byteCount() + 8L * least.length;
        }
    }

    private static final class OfBinaries extends Extreme {
        private static final int ARRAY_OVERHEAD = 24;

        private final ValueOrder order;
        private byte[] @Nullable [] best = {};
        private long valueBytes;
        private @Nullable BinaryVector dictionary;

        /** For each entry of the dictionary, one more than the last group that was offered it. */
        private int[] offeredTo = {};

        OfBinaries(PrimitiveType type, boolean greatest) {
            super(greatest);
            this.order = ValueOrder.of(type);
        }

        @Override
        void grow(int capacity) {
            best = Arrays.copyOf(best, capacity);
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // A scan hands out the same dictionary for a whole column chunk.
        void add(ColumnVector values, GroupedRows rows) {
            BinaryVector binaries = (BinaryVector) values;
            BinaryVector entries = binaries.dictionary();
            if (entries != null && entries != dictionary) {
                dictionary = entries;
                offeredTo = new int[entries.size()];
            }
            int[] ids = binaries.ids();
            int[] starts = rows.runStarts();
            for (int i = 0, run = 0; i < rows.rowCount(); i++) {
                run = starts == null ? i : i == starts[run + 1] ? run + 1 : run;
                int group = rows.groups()[run];
                if (!values.isNull(i) && (ids == null || offeredTo[ids[i]] != group + 1)) {
                    offer(group, binaries.array(), binaries.start(i), binaries.length(i));
                    if (ids != null) {
                        offeredTo[ids[i]] = group + 1;
                    }
                }
            }
        }

        private void offer(int group, byte[] bytes, int start, int length) {
            byte[] held = best[group];
            int comparison = held == null ? 0 : order.compare(bytes, start, length, held, 0, held.length);
            if (held == null || (greatest ? comparison > 0 : comparison < 0)) {
                valueBytes += held == null ? ARRAY_OVERHEAD + length : length - held.length;
                best[group] = Arrays.copyOfRange(bytes, start, start + length);
            }
        }

        @Override
        void merge(Accumulator other, int[] from, int[] to) {
            for (int i = 0; i < from.length; i++) {
                byte[] value = ((OfBinaries) other).best[from[i]];
                if (value != null) {
                    offer(to[i], value, 0, value.length);
                }
            }
        }

        @Override
        ColumnVector results(int[] groups) {
            return BinaryVector.of(
                    Arrays.stream(groups).mapToObj(group -> best[group]).toArray(byte[][]::new));
        }

        @Override
        long byteCount() {
            return 8L * best.length + valueBytes;
        }
    }
}
