package dev.inlay.reader;

import dev.inlay.MemoryBudget;
import dev.inlay.record.ObjectModel;
import dev.inlay.record.RecordMapper;
import dev.inlay.vector.Batch;
import java.util.List;
import java.util.Spliterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Records from a series of batches, mapped a few at a time so that they are still in the cache when they are used. */
abstract class RecordSpliterator<T> implements Spliterator<T> {
    private static final int ROWS_AT_ONCE = 512;
    private static final long BYTES_AT_ONCE = 16 << 20;

    final ObjectModel.Binding<T> binding;
    final MemoryBudget budget;

    /** The rows of the scan that come before {@link #batch}, or before the next one. */
    long firstRow;

    private @Nullable RecordMapper<T> mapper;
    private @Nullable Batch batch;
    private int mappedRows;
    private int rowsAtOnce;
    private List<T> records = List.of();
    private int usedRecords;

    RecordSpliterator(ObjectModel.Binding<T> binding, MemoryBudget budget, long firstRow) {
        this.budget = budget;
        this.binding = binding;
        this.firstRow = firstRow;
    }

    abstract @Nullable Batch nextBatch();

    @Override
    public boolean tryAdvance(Consumer<? super T> action) {
        if (usedRecords == records.size() && !mapMore()) {
            return false;
        }
        action.accept(records.get(usedRecords++));
        return true;
    }

    @Override
    public void forEachRemaining(Consumer<? super T> action) {
        do {
            List<T> current = records;
            int from = usedRecords;
            usedRecords = current.size();
            for (int i = from; i < current.size(); i++) {
                action.accept(current.get(i));
            }
        } while (mapMore());
    }

    /** Whether a batch is partly used, so that a prefix cannot be split off by whole batches. */
    final boolean isInsideBatch() {
        return batch != null;
    }

    private boolean mapMore() {
        Batch current = batch;
        if (current == null || mappedRows == current.rowCount()) {
            firstRow += mappedRows;
            mappedRows = 0;
            batch = null;
            current = nextBatch();
            if (current == null) {
                return false;
            }
            batch = current;
            rowsAtOnce = Math.min(ROWS_AT_ONCE, current.rowsIn(BYTES_AT_ONCE));
        }
        int end = Math.min(current.rowCount(), mappedRows + rowsAtOnce);
        try {
            records = map(current, mappedRows, end);
        } catch (OutOfMemoryError e) {
            throw budget.exhausted(e);
        }
        usedRecords = 0;
        mappedRows = end;
        return true;
    }

    /** The records of the next rows. The calls for one batch are equally long, but for the last. */
    List<T> map(Batch rows, int from, int to) {
        if (mapper == null) {
            mapper = binding.mapper(rows.schema());
        }
        return mapper.map(rows, from, to, firstRow);
    }

    @Override
    public final int characteristics() {
        return ORDERED | NONNULL;
    }
}
