package dev.inlay.reader.predicate;

import dev.inlay.schema.Kind;
import dev.inlay.schema.Layout;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.VectorOrder;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys of a tuple's IN, hashed in the form in which one file stores the columns. Thread-safe. */
final class TupleKeys {
    /** Each combination of null columns has a table of its own. Rows with yet other combinations try every key. */
    private static final int MOST_TABLES = 64;

    private final Codes[] columns;
    private final int keyCount;
    private final Table whole;
    private final Map<BitSet, Table> partial = new ConcurrentHashMap<>();

    /** Gives each value of one column a long, which is equal only for equal values. */
    static final class Codes {
        private static final long OF_NO_KEY = -1;

        private final ExactValues values;
        private final long[] ofKeys;

        /** The keys whose value this column cannot hold. */
        private final BitSet unfit = new BitSet();

        /** Numbers the keys' values if they are byte strings. Other values are their own codes. */
        private final Map<Object, Long> numbered = new HashMap<>();

        /** The function gives the set that holds just a key's value. */
        Codes(PrimitiveType type, int keyCount, IntFunction<Intervals> points) {
            this.values = new ExactValues(type);
            this.ofKeys = new long[keyCount];
            for (int key = 0; key < keyCount; key++) {
                Long code = code(points.apply(key), type);
                unfit.set(key, code == null);
                ofKeys[key] = code == null ? 0 : code;
            }
        }

        private @Nullable Long code(Intervals point, PrimitiveType type) {
            if (point.boundaries().isEmpty()) {
                return null;
            } else if (type.isFloatingPoint()) {
                return VectorOrder.key((Double) point.boundaries().get(0).value());
            } else if (values.isBytes) {
                return number(ByteBuffer.wrap((byte[]) point.boundaries().get(0).value()));
            }
            List<BigInteger> ends = StoredIntegers.of(point, type).boundaries();
            if (ends.isEmpty()) {
                return null;
            }
            BigInteger units = ends.get(0);
            if (type.layout() == Layout.BINARIES) {
                return number(units);
            }
            boolean fits = type.kind() == Kind.UNSIGNED_LONG
                    ? units.signum() >= 0 && units.bitLength() <= 64
                    : units.bitLength() < 64;
            return fits ? units.longValue() : null;
        }

        private Long number(Object value) {
            numbered.putIfAbsent(value, (long) numbered.size());
            return numbered.get(value);
        }

        private long of(ColumnVector vector, int slot) {
            if (vector instanceof BinaryVector bytes) {
                int length = bytes.length(slot);
                Object value = values.isBytes
                        ? ByteBuffer.wrap(bytes.array(), length == 0 ? 0 : bytes.start(slot), length)
                        : values.units(vector, slot);
                return numbered.getOrDefault(value, OF_NO_KEY);
            }
            return values.isFloating ? VectorOrder.key(ExactValues.floating(vector, slot)) : values.bits(vector, slot);
        }

        /** The code of each of {@code size} values that is not null. An entry of a small dictionary is looked up once. */
        long[] of(InputValues input, int size) {
            long[] codes = new long[size];
            ColumnVector vector = input.vector();
            BinaryVector entries = vector instanceof BinaryVector bytes ? bytes.dictionary() : null;
            int[] ids = entries != null && entries.size() <= size ? ((BinaryVector) vector).ids() : null;
            long[] ofEntries = new long[entries == null || ids == null ? 0 : entries.size()];
            Arrays.fill(ofEntries, Long.MIN_VALUE);
            for (int i = 0; i < size; i++) {
                int slot = input.slot(i);
                if (slot >= 0 && ids != null && ofEntries[ids[slot]] == Long.MIN_VALUE) {
                    ofEntries[ids[slot]] = of(vector, slot);
                }
                codes[i] = slot < 0 ? 0 : ids != null ? ofEntries[ids[slot]] : of(vector, slot);
            }
            return codes;
        }
    }

    TupleKeys(List<Codes> columns) {
        this.columns = columns.toArray(new Codes[0]);
        this.keyCount = this.columns[0].ofKeys.length;
        this.whole = new Table(IntStream.range(0, this.columns.length).toArray());
    }

    /** The codes of a column's values, as {@link #hasKeyLike} takes them. */
    long[] codes(int column, InputValues values, int size) {
        return columns[column].of(values, size);
    }

    /** Whether some key equals a row in all the columns but those that are {@code nulls}. */
    boolean hasKeyLike(long[][] codes, int row, BitSet nulls) {
        Table table = nulls.isEmpty() ? whole : partial.get(nulls);
        if (table != null) {
            return table.contains(codes, row);
        }
        int[] compared = IntStream.range(0, columns.length)
                .filter(column -> !nulls.get(column))
                .toArray();
        if (partial.size() < MOST_TABLES) {
            return partial.computeIfAbsent((BitSet) nulls.clone(), unseen -> new Table(compared))
                    .contains(codes, row);
        }
        return IntStream.range(0, keyCount).anyMatch(key -> isEqual(compared, key, codes, row) && fits(compared, key));
    }

    private boolean fits(int[] compared, int key) {
        for (int column : compared) {
            if (columns[column].unfit.get(key)) {
                return false;
            }
        }
        return true;
    }

    private boolean isEqual(int[] compared, int key, long[][] codes, int row) {
        for (int column : compared) {
            if (columns[column].ofKeys[key] != codes[column][row]) {
                return false;
            }
        }
        return true;
    }

    /** The keys that differ in some columns, by open addressing. */
    private final class Table {
        private final int[] compared;

        /** One more than the index of each slot's key; 0 for a vacant slot. */
        private final int[] slots;

        Table(int[] compared) {
            this.compared = compared;
            this.slots = new int[KeyTable.capacity(keyCount)];
            long[][] codes = Arrays.stream(columns).map(column -> column.ofKeys).toArray(long[][]::new);
            for (int key = 0; key < keyCount; key++) {
                if (fits(compared, key)) {
                    slots[find(codes, key)] = key + 1;
                }
            }
        }

        boolean contains(long[][] codes, int row) {
            return slots[find(codes, row)] != 0;
        }

        private int find(long[][] codes, int row) {
            long hash = 0;
            for (int column : compared) {
                hash = KeyTable.mix(hash + codes[column][row]);
            }
            int slot = (int) (KeyTable.mix(hash) >>> Long.numberOfLeadingZeros(slots.length - 1));
            while (slots[slot] != 0 && !isEqual(compared, slots[slot] - 1, codes, row)) {
                slot = (slot + 1) & (slots.length - 1);
            }
            return slot;
        }
    }
}
