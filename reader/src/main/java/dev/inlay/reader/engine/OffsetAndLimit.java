package dev.inlay.reader.engine;

import dev.inlay.reader.predicate.RowRanges;

/**
 * What is left of a run's offset and limit. Nothing runs ahead until the offset is used up, so the tasks that use it up
 * meet the rows in order, on the consumer's thread.
 */
final class OffsetAndLimit {
    /** A scan with a limit takes this many steps before it reads ahead, since it may end at any moment. */
    private static final int STEPS_BEFORE_READING_AHEAD = 16;

    private final boolean limited;
    private long offset;
    private volatile long limit;
    private int stepsInOrder;
    private volatile boolean readsAhead;

    OffsetAndLimit(long offset, long limit) {
        this.offset = offset;
        this.limit = limit;
        this.limited = limit != Long.MAX_VALUE;
        this.stepsInOrder = limited ? STEPS_BEFORE_READING_AHEAD : 0;
    }

    long offset() {
        return offset;
    }

    long limit() {
        return limit;
    }

    /** Uses up as much of the offset as {@code rows} matching rows cover, and returns how much that is. */
    long skip(long rows) {
        long skipped = Math.min(rows, offset);
        if (skipped > 0) {
            offset -= skipped;
        }
        return skipped;
    }

    /** Uses up as much of the limit as {@code rows} returned rows cover, and returns how much that is. */
    int take(int rows) {
        long left = limit;
        int taken = (int) Math.min(rows, left);
        if (limited) {
            limit = left - taken;
        }
        return taken;
    }

    /** Counts one step of the consumer, and returns true for the one from which tasks may run before their turn. */
    boolean startsReadingAhead() {
        if (readsAhead || offset > 0 || stepsInOrder-- > 0) {
            return false;
        }
        readsAhead = true;
        return true;
    }

    boolean readsAhead() {
        return readsAhead;
    }

    /** Whether the offset is used up and there is no limit. */
    boolean readsToTheEnd() {
        return readsAhead && !limited;
    }

    /** Which of the next matching rows will be returned. It holds only while nothing {@link #readsAhead}. */
    RowRanges range() {
        return RowRanges.of(offset, offset + Math.min(limit, Long.MAX_VALUE - offset));
    }
}
