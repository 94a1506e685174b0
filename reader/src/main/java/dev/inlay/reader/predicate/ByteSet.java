package dev.inlay.reader.predicate;

import dev.inlay.metadata.ValueOrder;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A set of byte strings or wide decimals. Membership flips at each boundary, which belongs to the values above it. */
final class ByteSet extends ValueSet {
    private final PrimitiveType type;
    private final ValueOrder order;
    private final boolean startsInside;
    private final byte[][] boundaries;

    /** The {@link #head} of each boundary. */
    private final long[] heads;

    /** The plain values that differ from those below the first boundary, if all are single ones with one encoding. */
    private final @Nullable List<byte[]> points;

    private final @Nullable ByteTable table;

    private ByteSet(
            PrimitiveType type,
            ValueOrder order,
            boolean startsInside,
            byte[][] boundaries,
            @Nullable List<byte[]> points) {
        this.type = type;
        this.order = order;
        this.startsInside = startsInside;
        this.boundaries = boundaries;
        this.points = points;
        this.table = points != null && order == ValueOrder.BYTES ? new ByteTable(points) : null;
        this.heads = new long[boundaries.length];
        for (int i = 0; i < heads.length; i++) {
            heads[i] = head(boundaries[i], 0, boundaries[i].length);
        }
    }

    static ByteSet ofBytes(Intervals values, PrimitiveType type) {
        List<Cut> cuts = new ArrayList<>();
        for (Cut cut : values.cuts()) {
            // The least string above another is that one with a zero appended.
            byte[] value = (byte[]) cut.value();
            Intervals.flipAt(cut.above() ? Cut.below(Arrays.copyOf(value, value.length + 1)) : cut, cuts);
        }
        byte[][] boundaries = new byte[cuts.size()][];
        List<byte[]> points = new ArrayList<>();
        for (int i = 0; i < boundaries.length; i++) {
            boundaries[i] = (byte[]) cuts.get(i).value();
            if (i % 2 == 1
                    && Arrays.equals(boundaries[i], Arrays.copyOf(boundaries[i - 1], boundaries[i - 1].length + 1))) {
                points.add(boundaries[i - 1]);
            }
        }
        boolean onlyPoints = 2 * points.size() == boundaries.length;
        return new ByteSet(type, ValueOrder.BYTES, values.startsInside(), boundaries, onlyPoints ? points : null);
    }

    static ByteSet ofDecimals(Intervals values, PrimitiveType type) {
        StoredIntegers integers = StoredIntegers.of(values, type);
        List<BigInteger> numbers = integers.boundaries();
        byte[][] boundaries = new byte[numbers.size()][];
        List<byte[]> points = new ArrayList<>();
        for (int i = 0; i < boundaries.length; i++) {
            boundaries[i] = numbers.get(i).toByteArray();
            if (i % 2 == 1 && numbers.get(i).subtract(numbers.get(i - 1)).equals(BigInteger.ONE)) {
                points.add(Plain.of(numbers.get(i - 1), type));
            }
        }
        boolean onlyPoints = 2 * points.size() == boundaries.length && type.byteWidth() > 0;
        return new ByteSet(
                type, ValueOrder.SIGNED_BYTES, integers.startsInside(), boundaries, onlyPoints ? points : null);
    }

    @Override
    boolean mark(ColumnVector values, long[] matches) {
        BinaryVector vector = (BinaryVector) values;
        byte[] data = vector.array();
        int[] starts = vector.starts();
        int[] lengths = vector.lengths();
        if (table != null) {
            table.mark(data, starts, lengths, vector.size(), matches);
            return !startsInside;
        }
        for (int from = 0; from < vector.size(); from += 64) {
            long odd = 0;
            for (int i = Math.min(from + 64, vector.size()) - 1; i >= from; i--) {
                odd = (odd << 1) | (passed(data, starts[i], lengths[i]) & 1);
            }
            matches[from >>> 6] = odd;
        }
        return !startsInside;
    }

    /** How many boundaries are at or below a value. */
    private int passed(byte[] data, int start, int length) {
        long head = head(data, start, length);
        int low = 0;
        int high = heads.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            long other = heads[middle];
            boolean reached = head == other
                    ? order.compare(
                                    data,
                                    length == 0 ? 0 : start,
                                    length,
                                    boundaries[middle],
                                    0,
                                    boundaries[middle].length)
                            >= 0
                    : head > other;
            low = reached ? middle + 1 : low;
            high = reached ? high : middle;
        }
        return low;
    }

    /** A long that settles most comparisons: values with different heads sort as those do. */
    private long head(byte[] data, int start, int length) {
        if (order == ValueOrder.BYTES) {
            return ByteTable.head(data, start, length) ^ Long.MIN_VALUE;
        }
        return Plain.saturated(data, start, length);
    }

    @Override
    Verdict overall() {
        return boundaries.length == 0 ? Verdict.of(startsInside) : Verdict.SOME;
    }

    @Override
    Verdict between(byte[] min, byte[] max) {
        int passed = passed(min);
        return passed == passed(max) ? Verdict.of(startsInside == (passed % 2 == 0)) : Verdict.SOME;
    }

    private int passed(byte[] plain) {
        boolean storedAsInteger = order == ValueOrder.SIGNED_BYTES && !Plain.isBigEndian(type);
        byte[] value =
                storedAsInteger ? BigInteger.valueOf(Plain.toLong(plain, type)).toByteArray() : plain;
        return passed(value, 0, value.length);
    }

    @Override
    @Nullable
    List<byte[]> encodings() {
        return startsInside ? null : points;
    }

    @Override
    int cost() {
        return table != null ? 8 : 6 + 4 * searchSteps(boundaries.length);
    }
}
