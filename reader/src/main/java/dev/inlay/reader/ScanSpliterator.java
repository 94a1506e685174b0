package dev.inlay.reader;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.record.ObjectModel;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The records of a running scan. A split takes copies of the next batches and maps them on the thread that uses it. */
final class ScanSpliterator<T> extends RecordSpliterator<T> {

    private final BatchReader batches;
    private final StreamSplitMemory pieces;
    private int splits;

    private ScanSpliterator(ObjectModel.Binding<T> binding, BatchReader batches, MemoryBudget budget) {
        super(binding, budget, 0);
        this.batches = batches;
        this.pieces = new StreamSplitMemory(budget);
    }

    static <T> Stream<T> stream(ObjectModel.Binding<T> binding, BatchReader batches, MemoryBudget budget) {
        ScanSpliterator<T> records = new ScanSpliterator<>(binding, batches, budget);
        return StreamSupport.stream(records, false).onClose(records::closeScan).onClose(records.pieces::close);
    }

    @Override
    @Nullable
    Batch nextBatch() {
        return batches.next();
    }

    private void closeScan() {
        try {
            batches.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void forEachRemaining(Consumer<? super T> action) {
        try (Closing closing = this::closeScan) {
            super.forEachRemaining(action);
        }
    }

    private interface Closing extends AutoCloseable {
        @Override
        void close();
    }

    @Override
    public @Nullable Spliterator<T> trySplit() {
        MemoryBudget.Account memory = isInsideBatch() ? null : pieces.add();
        if (memory == null) {
            return null;
        }
        Piece piece = new Piece(firstRow, memory);
        try {
            fill(piece);
        } catch (Throwable failure) {
            // Rows that were taken are lost, so the scan must not go on.
            try (Closing closing = this::closeScan) {
                pieces.close();
                if (failure instanceof OutOfMemoryError full) {
                    throw budget.exhausted(full);
                }
                throw failure;
            }
        }
        firstRow += piece.rows;
        if (piece.rows == 0) {
            pieces.end(memory);
            return null;
        }
        return piece;
    }

    /** Pieces grow, because collectors copy all later results once for each piece. */
    private void fill(Piece piece) {
        splits++;
        long most = MemoryPolicy.STREAM_SPLIT.bytes(budget);
        do {
            Batch batch = batches.next();
            if (batch == null) {
                return;
            }
            pieces.book(piece.memory, batch.copyByteCount());
            piece.left.add(batch.copy());
            piece.rows += batch.rowCount();
        } while (piece.left.size() < splits && piece.memory.held() < most);
    }

    @Override
    public long estimateSize() {
        return Long.MAX_VALUE;
    }

    private final class Piece extends RecordSpliterator<T> {
        final Queue<Batch> left = new ArrayDeque<>();
        final MemoryBudget.Account memory;
        long rows;

        Piece(long firstRow, MemoryBudget.Account memory) {
            super(ScanSpliterator.this.binding, memory.budget(), firstRow);
            this.memory = memory;
        }

        @Override
        @Nullable
        Batch nextBatch() {
            if (left.isEmpty()) {
                pieces.end(memory);
            } else {
                pieces.start(memory);
            }
            return left.poll();
        }

        @Override
        public @Nullable Spliterator<T> trySplit() {
            return null;
        }

        @Override
        public long estimateSize() {
            return rows;
        }
    }
}
