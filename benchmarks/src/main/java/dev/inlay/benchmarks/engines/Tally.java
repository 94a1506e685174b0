package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Checksum;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The loops that turn arrays into a checksum, the same for every engine that hands out arrays. For each batch:
 * {@link #start}, any {@code keep} calls to narrow its rows, then {@code add} calls, which take the rows that are left.
 * Null slots must hold zero, unless {@link #slots} leaves them out.
 */
public final class Tally {
    private static final VarHandle BIG_ENDIAN =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private long rows;
    private long slotCount;
    private long integers;
    private double reals;

    private int size;
    private int kept;
    /** The first {@link #kept} are the rows left; unused while that is all of them. */
    private int[] positions = new int[0];

    /** Takes the columns whose slots are not the rows. */
    private @Nullable Tally inner;

    public void start(int rowCount) {
        rows += kept;
        size = rowCount;
        kept = rowCount;
    }

    public boolean isEmpty() {
        return kept == 0;
    }

    public Checksum checksum() {
        return inner == null
                ? new Checksum(rows + kept, integers, reals)
                : new Checksum(rows + kept, integers + inner.integers, reals + inner.reals);
    }

    /**
     * Where to add a column of {@code count} slots, at any depth. If few are present, only those are taken. A column
     * that is nested or mostly null cannot be filtered.
     */
    public Tally slots(int count, long @Nullable [] validity) {
        slotCount += count;
        boolean sparse = validity != null && isSparse(count, validity);
        if (count == size && !sparse) {
            return this;
        }
        if (inner == null) {
            inner = new Tally();
        }
        inner.start(count);
        if (sparse && validity != null) {
            inner.keepPresent(validity);
        }
        return inner;
    }

    /** How many slots {@link #slots} has been told of. */
    public long slotCount() {
        return slotCount;
    }

    /** Whether {@code add} looks at null slots too. */
    public boolean takesAll() {
        return kept == size;
    }

    private static boolean isSparse(int count, long[] validity) {
        int present = 0;
        for (int word = 0; word < count / Long.SIZE; word++) {
            present += Long.bitCount(validity[word]);
        }
        return present < count / 4;
    }

    private void keepPresent(long[] validity) {
        int[] left = positions();
        int count = 0;
        for (int first = 0; first < size; first += Long.SIZE) {
            long bits = validity[first / Long.SIZE] & (-1L >>> Math.max(0, first + Long.SIZE - size));
            for (; bits != 0; bits &= bits - 1) {
                left[count++] = first + Long.numberOfTrailingZeros(bits);
            }
        }
        kept = count;
    }

    public void keepBetween(int[] values, long min, long max) {
        int[] left = positions();
        boolean all = kept == size;
        int count = 0;
        for (int i = 0, n = kept; i < n; i++) {
            int row = all ? i : left[i];
            left[count] = row;
            count += inRange(values[row], min, max);
        }
        kept = count;
    }

    public void keepBetween(long[] values, long min, long max) {
        int[] left = positions();
        boolean all = kept == size;
        int count = 0;
        for (int i = 0, n = kept; i < n; i++) {
            int row = all ? i : left[i];
            left[count] = row;
            count += inRange(values[row], min, max);
        }
        kept = count;
    }

    /** Keeps the rows whose dictionary entry has 1 in {@code passes}, and drops those with 0. */
    public void keepIds(int[] passes, int[] ids) {
        int[] left = positions();
        boolean all = kept == size;
        int count = 0;
        for (int i = 0, n = kept; i < n; i++) {
            int row = all ? i : left[i];
            left[count] = row;
            count += passes[ids[row]];
        }
        kept = count;
    }

    /** Keeps the strings that equal {@code text}, of those that lie end to end in {@code data} from {@code base}. */
    public void keepEqual(byte[] data, int base, int[] offsets, byte[] text) {
        int[] left = positions();
        boolean all = kept == size;
        int count = 0;
        for (int i = 0, n = kept; i < n; i++) {
            int row = all ? i : left[i];
            if (Arrays.equals(data, base + offsets[row], base + offsets[row + 1], text, 0, text.length)) {
                left[count++] = row;
            }
        }
        kept = count;
    }

    /** 1 or 0, without a branch. */
    public static int inRange(long value, long min, long max) {
        return value - min + Long.MIN_VALUE <= max - min + Long.MIN_VALUE ? 1 : 0;
    }

    private int[] positions() {
        if (positions.length < size) {
            positions = new int[size];
        }
        return positions;
    }

    public void add(int[] values) {
        long sum = 0;
        if (kept == size) {
            int end = size & ~3;
            for (int i = 0; i < end; i += 4) {
                sum += ((long) values[i] + values[i + 1]) + ((long) values[i + 2] + values[i + 3]);
            }
            for (int i = end; i < size; i++) {
                sum += values[i];
            }
        } else {
            for (int i = 0; i < kept; i++) {
                sum += values[positions[i]];
            }
        }
        integers += sum;
    }

    public void add(long[] values) {
        long sum = 0;
        if (kept == size) {
            int end = size & ~3;
            for (int i = 0; i < end; i += 4) {
                sum += (values[i] + values[i + 1]) + (values[i + 2] + values[i + 3]);
            }
            for (int i = end; i < size; i++) {
                sum += values[i];
            }
        } else {
            for (int i = 0; i < kept; i++) {
                sum += values[positions[i]];
            }
        }
        integers += sum;
    }

    public void add(double[] values) {
        if (kept == size) {
            reals += sum(values, size);
            return;
        }
        double sum = 0;
        for (int i = 0; i < kept; i++) {
            sum += values[positions[i]];
        }
        reals += sum;
    }

    /** Four sums side by side: the JIT may not reorder one, and each addition would wait for the last. */
    private static double sum(double[] values, int count) {
        double a = 0;
        double b = 0;
        double c = 0;
        double d = 0;
        int i = 0;
        for (; i < count - 3; i += 4) {
            a += values[i];
            b += values[i + 1];
            c += values[i + 2];
            d += values[i + 3];
        }
        for (; i < count; i++) {
            a += values[i];
        }
        return a + b + c + d;
    }

    /** Adds doubles that come as their bits. */
    public void addBits(long[] bits) {
        double a = 0;
        double b = 0;
        double c = 0;
        double d = 0;
        int i = 0;
        boolean all = kept == size;
        for (int end = all ? size - 3 : 0; i < end; i += 4) {
            a += Double.longBitsToDouble(bits[i]);
            b += Double.longBitsToDouble(bits[i + 1]);
            c += Double.longBitsToDouble(bits[i + 2]);
            d += Double.longBitsToDouble(bits[i + 3]);
        }
        for (; i < kept; i++) {
            a += Double.longBitsToDouble(bits[all ? i : positions[i]]);
        }
        reals += a + b + c + d;
    }

    public void add(float[] values) {
        double a = 0;
        double b = 0;
        double c = 0;
        double d = 0;
        int i = 0;
        boolean all = kept == size;
        for (int end = all ? size - 3 : 0; i < end; i += 4) {
            a += values[i];
            b += values[i + 1];
            c += values[i + 2];
            d += values[i + 3];
        }
        for (; i < kept; i++) {
            a += values[all ? i : positions[i]];
        }
        reals += a + b + c + d;
    }

    /** Adds floats that come as their bits. */
    public void addBits(int[] bits) {
        double a = 0;
        double b = 0;
        double c = 0;
        double d = 0;
        int i = 0;
        boolean all = kept == size;
        for (int end = all ? size - 3 : 0; i < end; i += 4) {
            a += Float.intBitsToFloat(bits[i]);
            b += Float.intBitsToFloat(bits[i + 1]);
            c += Float.intBitsToFloat(bits[i + 2]);
            d += Float.intBitsToFloat(bits[i + 3]);
        }
        for (; i < kept; i++) {
            a += Float.intBitsToFloat(bits[all ? i : positions[i]]);
        }
        reals += a + b + c + d;
    }

    /** Counts the true values. */
    public void add(boolean[] values) {
        int sum = 0;
        int i = 0;
        boolean all = kept == size;
        for (int end = all ? size - 3 : 0; i < end; i += 4) {
            sum += (bit(values[i]) + bit(values[i + 1])) + (bit(values[i + 2]) + bit(values[i + 3]));
        }
        for (; i < kept; i++) {
            sum += bit(values[all ? i : positions[i]]);
        }
        integers += sum;
    }

    private static int bit(boolean value) {
        return value ? 1 : 0;
    }

    /** Counts booleans that come as bytes of 0 and 1. */
    public void add(byte[] values) {
        int sum = 0;
        int i = 0;
        boolean all = kept == size;
        for (int end = all ? size - 3 : 0; i < end; i += 4) {
            sum += (values[i] + values[i + 1]) + (values[i + 2] + values[i + 3]);
        }
        for (; i < kept; i++) {
            sum += values[all ? i : positions[i]];
        }
        integers += sum;
    }

    /** Adds the low 64 bits of decimals that are pairs of longs, the high one first. */
    public void addLowWords(long[] pairs) {
        boolean all = kept == size;
        long sum = 0;
        for (int i = 0; i < kept; i++) {
            sum += pairs[2 * (all ? i : positions[i]) + 1];
        }
        integers += sum;
    }

    /** Adds the low 64 bits of big-endian decimals of 16 bytes, by {@code ids} if there are any. Nulls are empty. */
    public void addLowWords(byte[] data, int[] starts, int[] lengths, int @Nullable [] ids) {
        boolean all = kept == size;
        long sum = 0;
        for (int i = 0; i < kept; i++) {
            int slot = all ? i : positions[i];
            int entry = ids == null ? slot : ids[slot];
            sum += lengths[entry] == 0 ? 0 : (long) BIG_ENDIAN.get(data, starts[entry] + Long.BYTES);
        }
        integers += sum;
    }

    /** The same for decimals that lie end to end, where a null takes 16 bytes of zero. */
    public void addLowWords(byte[] data) {
        boolean all = kept == size;
        long sum = 0;
        for (int i = 0; i < kept; i++) {
            sum += (long) BIG_ENDIAN.get(data, 2 * Long.BYTES * (all ? i : positions[i]) + Long.BYTES);
        }
        integers += sum;
    }

    /** Adds each row's entry of a dictionary of values or lengths. */
    public void addEntries(int[] entries, int[] ids) {
        long sum = 0;
        if (kept == size) {
            int end = size & ~3;
            for (int i = 0; i < end; i += 4) {
                sum += ((long) entries[ids[i]] + entries[ids[i + 1]])
                        + ((long) entries[ids[i + 2]] + entries[ids[i + 3]]);
            }
            for (int i = end; i < size; i++) {
                sum += entries[ids[i]];
            }
        } else {
            for (int i = 0; i < kept; i++) {
                sum += entries[ids[positions[i]]];
            }
        }
        integers += sum;
    }

    /** Adds the lengths of strings that lie end to end. */
    public void addLengths(int[] offsets) {
        if (kept == size) {
            integers += offsets[size] - offsets[0];
            return;
        }
        for (int i = 0; i < kept; i++) {
            integers += offsets[positions[i] + 1] - offsets[positions[i]];
        }
    }

    public void addProducts(long[] left, long[] right) {
        boolean all = kept == size;
        long sum = 0;
        for (int i = 0; i < kept; i++) {
            int row = all ? i : positions[i];
            sum += left[row] * right[row];
        }
        integers += sum;
    }
}
