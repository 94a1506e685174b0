package dev.inlay.reader;

import dev.inlay.record.RecordType;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Spliterator;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The records of a running scan. A split takes copies of the next batches and maps them on the thread that uses it.
 *
 * <p>A parallel stream splits as fast as it can, whether or not anyone is free to use the pieces. So only a few pieces may
 * wait at once; beyond that, splitting waits for one to be started.
 */
final class ScanSpliterator<T> extends RecordSpliterator<T> {
    private static final long MAX_PIECE_BYTES = 4 << 20;
    private static final int MAX_WAITING_PIECES = 4;

    /** If no piece is started for this long, the rest of the scan stays in one. */
    private static final long PATIENCE_SECONDS = 2;

    private final BatchReader batches;
    private final Semaphore waiting = new Semaphore(MAX_WAITING_PIECES);
    private int splits;

    private ScanSpliterator(RecordType<T> type, BatchReader batches) {
        super(type, 0);
        this.batches = batches;
    }

    static <T> Stream<T> stream(RecordType<T> type, BatchReader batches) {
        ScanSpliterator<T> records = new ScanSpliterator<>(type, batches);
        return StreamSupport.stream(records, false).onClose(records::close);
    }

    @Override
    @Nullable
    Batch nextBatch() {
        return batches.next();
    }

    private @Nullable Batch nextCopy() {
        Batch batch = batches.next();
        return batch == null ? null : batch.copy();
    }

    private void close() {
        try {
            batches.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void forEachRemaining(Consumer<? super T> action) {
        try (Closing closing = this::close) {
            super.forEachRemaining(action);
        }
    }

    private interface Closing extends AutoCloseable {
        @Override
        void close();
    }

    @Override
    public @Nullable Spliterator<T> trySplit() {
        if (isInsideBatch() || !awaitRoom()) {
            return null;
        }
        // Pieces grow, because collectors copy all later results once for each piece.
        splits++;
        Piece piece = new Piece(firstRow);
        for (long bytes = 0; piece.left.size() < splits && bytes < MAX_PIECE_BYTES; ) {
            Batch batch = nextCopy();
            if (batch == null) {
                break;
            }
            piece.left.add(batch);
            piece.rows += batch.rowCount();
            bytes += bytes(batch.columns(), binaries -> binaries.array().length);
        }
        firstRow += piece.rows;
        if (piece.rows == 0) {
            waiting.release();
            return null;
        }
        return piece;
    }

    private boolean awaitRoom() {
        boolean[] room = {false};
        try {
            ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
                @Override
                public boolean isReleasable() {
                    room[0] = room[0] || waiting.tryAcquire();
                    return room[0];
                }

                @Override
                public boolean block() throws InterruptedException {
                    room[0] = room[0] || waiting.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS);
                    return true;
                }
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return room[0];
    }

    @Override
    public long estimateSize() {
        return Long.MAX_VALUE;
    }

    private final class Piece extends RecordSpliterator<T> {
        final Queue<Batch> left = new ArrayDeque<>();
        long rows;
        private boolean started;

        Piece(long firstRow) {
            super(ScanSpliterator.this.type, firstRow);
        }

        @Override
        @Nullable
        Batch nextBatch() {
            if (!started) {
                started = true;
                waiting.release();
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
