package dev.inlay.reader;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.concurrent.OrderedTasks;
import dev.inlay.concurrent.Workers;
import dev.inlay.reader.engine.ScanRun;
import dev.inlay.record.ObjectModel;
import dev.inlay.record.RecordMapper;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * Lets a scan's idle threads make records of the batch that the consumer has reached, if the model {@linkplain
 * ObjectModel.Binding#makesPlainData makes plain data}. No more than that one batch's records ever wait.
 */
final class RecordsAhead<T> {
    /** The consumer maps so many rows alone, so that a stream that is left early makes few records in vain. */
    private static final int ROWS_ALONE = 8192;

    /** Boxed values take several times the memory of their columns. */
    private static final int OBJECT_BYTES_PER_BYTE = 8;

    private final ObjectModel.Binding<T> binding;
    private final ScanRun run;
    private final MemoryBudget budget;

    /** They start no thread themselves, so that the scan keeps to its number of threads. */
    private final OrderedTasks<List<T>> pieces = new OrderedTasks<>(new Workers(1, null));

    private final Deque<RecordMapper<T>> idleMappers = new ConcurrentLinkedDeque<>();

    /** After a failure, {@link #pieces} would start no other task. */
    private boolean failed;

    RecordsAhead(ObjectModel.Binding<T> binding, ScanRun run, MemoryBudget budget) {
        this.binding = binding;
        this.run = run;
        this.budget = budget;
    }

    /** Offers a batch in pieces of so many rows, if that is worthwhile. They must all be taken before the scan moves on. */
    void begin(Batch batch, int pieceRows, long firstRow) {
        int rows = batch.rowCount();
        if (failed || firstRow < ROWS_ALONE || rows <= 2 * pieceRows || !run.hasHelpers() || !hasRoomFor(batch)) {
            return;
        }
        for (int next = 0; next < rows; next += pieceRows) {
            int from = next;
            pieces.submit(1, () -> map(batch, from, Math.min(rows, from + pieceRows), firstRow));
        }
        run.share(() -> pieces.catchUp(0));
    }

    private boolean hasRoomFor(Batch batch) {
        long room = Math.min(MemoryPolicy.BATCH.bytes(budget), MemoryPolicy.BATCH_AMONG_JOBS.bytes(budget));
        return !budget.isTight() && batch.byteCount() <= room / OBJECT_BYTES_PER_BYTE;
    }

    private List<T> map(Batch batch, int from, int to, long firstRow) {
        RecordMapper<T> idle = idleMappers.poll();
        RecordMapper<T> mapper = idle != null ? idle : binding.mapper(batch.schema());
        List<T> records = mapper.map(batch, from, to, firstRow);
        idleMappers.push(mapper);
        return records;
    }

    /** The records of the next piece, or null if the consumer must make them. */
    @Nullable
    List<T> take() {
        try {
            return pieces.size() == 0 ? null : pieces.take();
        } catch (IOException | RuntimeException | Error e) {
            // The consumer maps all further rows, and so meets the failure in its turn and on its own stack.
            failed = true;
            pieces.close();
            return null;
        }
    }
}
