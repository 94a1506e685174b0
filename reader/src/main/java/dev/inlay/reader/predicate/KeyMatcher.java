package dev.inlay.reader.predicate;

import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import org.jspecify.annotations.Nullable;

/** Finds the values whose keys lie in some ranges: by a pass for each of a few, else by hashing or searching. */
final class KeyMatcher {
    private static final int MOST_PASSES = 6;

    /** Ranges that hold no more keys than this on average are hashed key by key. */
    private static final int KEYS_PER_HASHED_RANGE = 8;

    private final KeySpace space;
    private final long[] lows;
    private final long[] highs;
    private final @Nullable KeyTable table;

    /** The ranges include both ends, ascend, and do not touch. */
    KeyMatcher(KeySpace space, long[] lows, long[] highs) {
        this.space = space;
        this.lows = lows;
        this.highs = highs;
        long[] keys = lows.length > MOST_PASSES ? keys((long) KEYS_PER_HASHED_RANGE * lows.length) : null;
        this.table = keys == null ? null : new KeyTable(keys, highs[0] + 1);
    }

    /** Every key, or null if there are more than {@code most}. */
    long @Nullable [] keys(long most) {
        long count = 0;
        for (int i = 0; i < lows.length; i++) {
            long span = highs[i] - lows[i];
            if (span < 0 || span >= most - count) {
                return null;
            }
            count += span + 1;
        }
        long[] keys = new long[Math.toIntExact(count)];
        for (int i = 0, next = 0; i < lows.length; i++) {
            for (long offset = 0; offset <= highs[i] - lows[i]; offset++) {
                keys[next++] = lows[i] + offset;
            }
        }
        return keys;
    }

    int cost() {
        if (lows.length <= MOST_PASSES) {
            return Math.max(1, lows.length);
        }
        return table != null ? MOST_PASSES : MOST_PASSES + 2 * ValueSet.searchSteps(lows.length);
    }

    /** The verdict on the keys from {@code min} to {@code max}. */
    Verdict between(long min, long max) {
        int range = lastStartingBy(max);
        if (lows.length == 0 || lows[range] > max || highs[range] < min) {
            return Verdict.NONE;
        }
        return lows[range] <= min && highs[range] >= max ? Verdict.ALL : Verdict.SOME;
    }

    /** Sets bits in {@code matches}, which starts clear. */
    void mark(ColumnVector values, long[] matches) {
        if (lows.length <= MOST_PASSES) {
            for (int i = 0; i < lows.length; i++) {
                markRange(values, lows[i], highs[i], matches);
            }
            return;
        }
        long[] keys = new long[64];
        for (int from = 0; from < values.size(); from += 64) {
            int count = Math.min(64, values.size() - from);
            space.keys(values, from, count, keys);
            matches[from >>> 6] = table != null ? table.members(keys, count) : search(keys, count);
        }
    }

    private long search(long[] keys, int count) {
        long members = 0;
        for (int i = 0; i < count; i++) {
            int range = lastStartingBy(keys[i]);
            members |= (lows[range] <= keys[i] && keys[i] <= highs[range] ? 1L : 0L) << i;
        }
        return members;
    }

    /** The last range that starts at or below the key, or else 0. */
    private int lastStartingBy(long key) {
        int first = 0;
        for (int count = lows.length; count > 1; count -= count >>> 1) {
            int middle = first + (count >>> 1);
            first = lows[middle] <= key ? middle : first;
        }
        return first;
    }

    private void markRange(ColumnVector values, long low, long high, long[] matches) {
        // In the kernels, the range that holds NaN wraps around to just below minus infinity.
        long start = space.flipUnsigned(low);
        long end = space.isFloatingPoint() && high == space.max ? space.min - 1 : space.flipUnsigned(high);
        boolean narrow = !(values instanceof LongVector || values instanceof DoubleVector);
        long span = narrow ? (int) (end - start) : end - start;
        if (span >= 0) {
            toggle(values, start, span, matches);
            return;
        }
        // More than half of all values: toggle every bit, and then again those of the rest, which are a range too.
        for (int i = 0; i < Bitmaps.words(values.size()); i++) {
            matches[i] = ~matches[i];
        }
        if (span != -1) {
            toggle(values, end + 1, -span - 2, matches);
        }
    }

    private static void toggle(ColumnVector values, long low, long span, long[] matches) {
        int size = values.size();
        switch (values.layout()) {
            case BOOLEANS ->
                RangeKernels.booleans(((BooleanVector) values).array(), size, (int) low, (int) span, matches);
            case INTS -> RangeKernels.ints(((IntVector) values).array(), size, (int) low, (int) span, matches);
            case LONGS -> RangeKernels.longs(((LongVector) values).array(), size, low, span, matches);
            case FLOATS -> RangeKernels.floats(((FloatVector) values).array(), size, (int) low, (int) span, matches);
            default -> RangeKernels.doubles(((DoubleVector) values).array(), size, low, span, matches);
        }
    }
}
