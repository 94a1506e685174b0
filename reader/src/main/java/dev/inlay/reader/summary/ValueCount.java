package dev.inlay.reader.summary;

import dev.inlay.metadata.Statistics;
import dev.inlay.reader.engine.ValueBounds;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.LongVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Counts the slots that are not null. */
final class ValueCount extends Accumulator {
    /** False if it only matters whether a group has any value, so that counting may rest while all have one. */
    private final boolean exact;

    private long[] counts = {};

    /** All groups before this one have a value. */
    private int firstEmpty;

    ValueCount(boolean exact) {
        this.exact = exact;
    }

    long of(int group) {
        return counts[group];
    }

    /** The bitmap of results that are null for a group without values. */
    long @Nullable [] validity(int[] groups) {
        return validity(groups, group -> counts[group] > 0);
    }

    @Override
    void grow(int capacity) {
        counts = Arrays.copyOf(counts, capacity);
    }

    @Override
    void add(ColumnVector values, GroupedRows rows) {
        while (!exact && firstEmpty < rows.groupCount() && counts[firstEmpty] > 0) {
            firstEmpty++;
        }
        if (firstEmpty == rows.groupCount()) {
            return;
        }
        long[] totals = counts;
        long[] validity = values.validity();
        int[] groups = rows.groups();
        int[] starts = rows.runStarts();
        if (starts != null) {
            for (int run = 0; run + 1 < starts.length; run++) {
                int end = starts[run + 1];
                totals[groups[run]] += validity == null ? end - starts[run] : Bitmaps.count(validity, starts[run], end);
            }
        } else if (validity == null) {
            for (int i = 0, size = rows.rowCount(); i < size; i++) {
                totals[groups[i]]++;
            }
        } else {
            for (int i = 0, size = rows.rowCount(); i < size; i++) {
                totals[groups[i]] += validity[i >>> 6] >>> i & 1;
            }
        }
    }

    @Override
    boolean isAnsweredBy(ValueBounds bounds) {
        return bounds.nullCount() != Statistics.UNKNOWN;
    }

    @Override
    void add(ValueBounds bounds, int group) {
        counts[group] += bounds.rowCount() - bounds.nullCount();
    }

    @Override
    void merge(Accumulator other, int[] from, int[] to) {
        for (int i = 0; i < from.length; i++) {
            counts[to[i]] += ((ValueCount) other).counts[from[i]];
        }
    }

    @Override
    ColumnVector results(int[] groups) {
        return LongVector.of(Arrays.stream(groups).mapToLong(this::of).toArray());
    }

    @Override
    long byteCount() {
        return 8L * counts.length;
    }
}
