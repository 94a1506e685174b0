package dev.inlay.text.print;

import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;

/** Cuts a batch into runs of rows whose text fits the processor's cache, however long the values of a dictionary are. */
public final class RowRuns {
    private static final int MAX_ROWS = 1024;
    private static final int MAX_BYTES = 256 << 10;
    private static final int BYTES_PER_VALUE = 24;

    private RowRuns() {}

    /** Where the run that starts at {@code from} ends. It has at least one row. */
    public static int end(StructVector rows, int from) {
        int count = Math.min(MAX_ROWS, rows.size() - from);
        for (long bytes = estimate(rows, from, from + count); bytes > MAX_BYTES && count > 1; ) {
            count = (int) Math.max(1, count * (MAX_BYTES * 3L / 4) / bytes);
            bytes = estimate(rows, from, from + count);
        }
        return from + count;
    }

    /** About how many bytes the text of these slots takes. */
    static long estimate(ColumnVector vector, int from, int to) {
        long bytes = (long) BYTES_PER_VALUE * (to - from);
        if (vector instanceof StructVector structs) {
            for (ColumnVector field : structs.fields()) {
                bytes += estimate(field, from, to);
            }
        } else if (vector instanceof MapVector maps) {
            bytes += estimate(maps.entries(), from, to);
        } else if (vector instanceof ListVector lists) {
            bytes += estimate(lists.elements(), lists.offsets()[from], lists.offsets()[to]);
        } else if (vector instanceof BinaryVector values && values.array().length > 0) {
            int[] ids = values.ids();
            int[] lengths = values.lengths();
            for (int i = from; i < to && lengths.length > 0; i++) {
                bytes += lengths[ids == null ? i : ids[i]];
            }
        }
        return bytes;
    }
}
