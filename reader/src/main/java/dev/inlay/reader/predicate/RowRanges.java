package dev.inlay.reader.predicate;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows of a row group, as sorted ranges that neither overlap nor touch, and are not empty. Immutable. */
public final class RowRanges {
    public static final RowRanges NONE = new RowRanges(new long[0]);

    /** The start and the end of each range in turn. */
    private final long[] bounds;

    private RowRanges(long[] bounds) {
        this.bounds = bounds;
    }

    public static RowRanges all(long rowCount) {
        return of(0, rowCount);
    }

    /** The rows from {@code start} up to {@code end}. */
    public static RowRanges of(long start, long end) {
        return start < end ? new RowRanges(new long[] {start, end}) : NONE;
    }

    /** The number of ranges. */
    public int size() {
        return bounds.length / 2;
    }

    public boolean isEmpty() {
        return bounds.length == 0;
    }

    public long start(int range) {
        return bounds[2 * Objects.checkIndex(range, size())];
    }

    /** The first row after the range. */
    public long end(int range) {
        return bounds[2 * Objects.checkIndex(range, size()) + 1];
    }

    public long rowCount() {
        long count = 0;
        for (int i = 0; i < bounds.length; i += 2) {
            count += bounds[i + 1] - bounds[i];
        }
        return count;
    }

    public RowRanges union(RowRanges other) {
        Builder union = new Builder();
        for (int i = 0, j = 0; i < size() || j < other.size(); ) {
            if (j == other.size() || (i < size() && start(i) < other.start(j))) {
                union.add(start(i), end(i++));
            } else {
                union.add(other.start(j), other.end(j++));
            }
        }
        return union.build();
    }

    public RowRanges intersect(RowRanges other) {
        Builder both = new Builder();
        for (int i = 0, j = 0; i < size() && j < other.size(); ) {
            both.add(Math.max(start(i), other.start(j)), Math.min(end(i), other.end(j)));
            if (end(i) < other.end(j)) {
                i++;
            } else {
                j++;
            }
        }
        return both.build();
    }

    /** The other rows among the first {@code rowCount}. */
    public RowRanges complement(long rowCount) {
        Builder gaps = new Builder();
        for (int range = 0; range <= size(); range++) {
            gaps.add(range == 0 ? 0 : end(range - 1), range == size() ? rowCount : start(range));
        }
        return gaps.build();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowRanges ranges && Arrays.equals(bounds, ranges.bounds);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bounds);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < size(); i++) {
            text.append(i > 0 ? " [" : "[")
                    .append(start(i))
                    .append(", ")
                    .append(end(i))
                    .append(')');
        }
        return isEmpty() ? "none" : text.toString();
    }

    /** Takes ranges in the order of their starts. They may be empty, overlap or touch. */
    public static final class Builder {
        private long[] bounds = new long[8];
        private int length;

        public void add(long start, long end) {
            if (start >= end) {
                return;
            } else if (length > 0 && start <= bounds[length - 1]) {
                bounds[length - 1] = Math.max(bounds[length - 1], end);
                return;
            } else if (length == bounds.length) {
                bounds = Arrays.copyOf(bounds, 2 * length);
            }
            bounds[length++] = start;
            bounds[length++] = end;
        }

        public RowRanges build() {
            return new RowRanges(Arrays.copyOf(bounds, length));
        }
    }
}
