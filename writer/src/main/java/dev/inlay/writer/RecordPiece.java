package dev.inlay.writer;

import dev.inlay.concurrent.OrderedTasks;
import dev.inlay.record.ObjectModel;
import dev.inlay.vector.BatchBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Objects that any thread turns into columns, as far as they fit in one batch and nothing is unusual about them. */
final class RecordPiece<T> implements OrderedTasks.Work<Boolean> {
    final List<T> objects;
    final BatchBuilder rows;

    /** The bytes that the piece has booked. */
    final long booked;

    /** At {@code n}, the {@link BatchBuilder#byteCount()} of the first {@code n} rows. */
    final long[] ends;

    /** How many of the objects are rows. */
    int done;

    /** The rows, if they are a full batch. */
    @Nullable
    CheckedBatch checked;

    private final RecordWriter<T> out;
    private final ObjectModel<T> model;

    RecordPiece(List<T> objects, BatchBuilder rows, long booked, RecordWriter<T> out) {
        this.objects = objects;
        this.rows = rows;
        this.booked = booked;
        this.ends = new long[objects.size() + 1];
        this.out = out;
        this.model = out.model;
    }

    /** Returns false if it met an object that only the caller may append, and then none of its rows counts. */
    @Override
    public Boolean run() {
        try {
            int count = 0;
            for (; count < objects.size() && !out.isFull(rows); count++) {
                T object = objects.get(count);
                if (object == null || !model.isPlainData(object)) {
                    return false;
                }
                model.append(object, rows);
                if (out.batches.mayRefuseLast(rows)) {
                    return false;
                }
                ends[count + 1] = rows.byteCount();
            }
            checked = out.isFull(rows) ? out.batches.check(rows.build()) : null;
            done = count;
            return true;
        } catch (RuntimeException | OutOfMemoryError e) {
            // The caller appends these objects again, and so meets the failure in its turn.
            return false;
        }
    }
}
