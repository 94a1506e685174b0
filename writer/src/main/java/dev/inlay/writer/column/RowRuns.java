package dev.inlay.writer.column;

import dev.inlay.writer.input.ColumnRows;

/** Cuts the rows of a batch by {@linkplain ColumnRows#weight weight}. */
public final class RowRuns {
    private RowRuns() {}

    /** The end of the longest run from {@code from} that weighs at most {@code room} in these leaves. */
    public static int endWithin(long room, int from, int to, ColumnRows... leaves) {
        // Steps double and then halve, so the cost follows the rows taken and not the rows offered.
        int end = from;
        boolean growing = true;
        for (long step = 1; step > 0 && end < to; ) {
            int next = (int) Math.min(to, end + step);
            long weight = ColumnRows.weight(leaves, end, next);
            if (weight <= room) {
                room -= weight;
                end = next;
            } else {
                growing = false;
            }
            step = growing ? step * 2 : step / 2;
        }
        return end;
    }
}
