package dev.inlay.reader.summary;

import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The sum of floating-point numbers, or their average. The sum is kept without error and rounded once, so it does not
 * depend on their order.
 *
 * <p>Two doubles hold it: the rounded sum, and the sum of the rounding errors, which Knuth's two-sum finds exactly. When
 * an addition to the second would round too, which is rare, the group's {@link ExactSum} takes over what they hold.
 */
final class FloatingSum extends Accumulator {
    private final boolean average;
    private final ValueCount count;

    /** For each group, its rounded sum and then its errors. */
    private double[] parts = {};

    private @Nullable ExactSum[] rest = {};
    private long restCount;
    private double[] widened = {};

    FloatingSum(boolean average) {
        this.average = average;
        this.count = new ValueCount(average);
    }

    @Override
    void grow(int capacity) {
        count.grow(capacity);
        parts = Arrays.copyOf(parts, 2 * capacity);
        rest = Arrays.copyOf(rest, capacity);
    }

    @Override
    void add(ColumnVector values, GroupedRows rows) {
        count.add(values, rows);
        double[] doubles = values instanceof FloatVector floats ? widen(floats) : ((DoubleVector) values).array();
        int[] groups = rows.groups();
        int[] starts = rows.runStarts();
        if (starts == null) {
            for (int i = addRows(doubles, groups, 0, rows.rowCount()); i < rows.rowCount(); ) {
                addExactly(groups[i], doubles[i]);
                i = addRows(doubles, groups, i + 1, rows.rowCount());
            }
            return;
        }
        for (int run = 0; run + 1 < starts.length; run++) {
            int end = starts[run + 1];
            for (int i = addRun(doubles, groups[run], starts[run], end); i < end; ) {
                addExactly(groups[run], doubles[i]);
                i = addRun(doubles, groups[run], i + 1, end);
            }
        }
    }

    private double[] widen(FloatVector floats) {
        widened = widened.length < floats.size() ? new double[floats.size()] : widened;
        float[] values = floats.array();
        for (int i = 0, size = floats.size(); i < size; i++) {
            widened[i] = values[i];
        }
        return widened;
    }

    /** What {@code sum}, the rounded {@code a + b}, lacks. It is NaN if any of them is not finite. */
    private static double error(double a, double b, double sum) {
        double ofB = sum - a;
        return (a - (sum - ofB)) + (b - ofB);
    }

    /** Whether {@code sum} is {@code a + b} without rounding. Taking the larger of the two from it never rounds. */
    private static boolean isExact(double a, double b, double sum) {
        return sum - a == b && sum - b == a;
    }

    /** Adds values until one does not fit its group's two doubles, and returns its position, or else {@code to}. */
    private int addRows(double[] values, int[] groups, int from, int to) {
        double[] held = parts;
        for (int i = from; i < to; i++) {
            int at = 2 * groups[i];
            double sum = held[at] + values[i];
            double error = error(held[at], values[i], sum);
            double errors = held[at + 1] + error;
            if (!isExact(held[at + 1], error, errors)) {
                return i;
            }
            held[at] = sum;
            held[at + 1] = errors;
        }
        return to;
    }

    /** As {@link #addRows}, for one group, whose doubles then stay in registers. */
    private int addRun(double[] values, int group, int from, int to) {
        double sum = parts[2 * group];
        double errors = parts[2 * group + 1];
        int i = from;
        for (; i < to; i++) {
            double nextSum = sum + values[i];
            double error = error(sum, values[i], nextSum);
            double nextErrors = errors + error;
            if (!isExact(errors, error, nextErrors)) {
                break;
            }
            sum = nextSum;
            errors = nextErrors;
        }
        parts[2 * group] = sum;
        parts[2 * group + 1] = errors;
        return i;
    }

    /** Adds a value to the group's exact sum, and moves the two doubles there too, so that they have room again. */
    private ExactSum addExactly(int group, double value) {
        ExactSum exact = rest[group];
        if (exact == null) {
            exact = new ExactSum();
            rest[group] = exact;
            restCount++;
        }
        exact.add(value);
        for (int at = 2 * group; at < 2 * group + 2; at++) {
            exact.add(parts[at]);
            parts[at] = 0;
        }
        return exact;
    }

    @Override
    void merge(Accumulator other, int[] from, int[] to) {
        FloatingSum that = (FloatingSum) other;
        count.merge(that.count, from, to);
        for (int i = 0; i < from.length; i++) {
            for (int at = 2 * from[i]; at < 2 * from[i] + 2; at++) {
                if (addRun(that.parts, to[i], at, at + 1) == at) {
                    addExactly(to[i], that.parts[at]);
                }
            }
            ExactSum exact = that.rest[from[i]];
            if (exact != null) {
                addExactly(to[i], 0).add(exact);
            }
        }
    }

    @Override
    ColumnVector results(int[] groups) {
        double[] results = new double[groups.length];
        for (int i = 0; i < groups.length; i++) {
            int group = groups[i];
            long divisor = average ? Math.max(1, count.of(group)) : 1;
            double sum = parts[2 * group] + parts[2 * group + 1];
            boolean whole = rest[group] == null && Double.isFinite(sum);
            results[i] = whole ? sum / divisor : addExactly(group, 0).dividedBy(divisor);
        }
        return DoubleVector.of(results, results.length, count.validity(groups));
    }

    @Override
    long byteCount() {
        return count.byteCount() + 8L * parts.length + 8L * rest.length + restCount * ExactSum.BYTES;
    }
}
