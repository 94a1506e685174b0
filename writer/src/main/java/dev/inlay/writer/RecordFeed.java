package dev.inlay.writer;

import dev.inlay.InvalidValueException;
import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.concurrent.OrderedTasks;
import dev.inlay.concurrent.Workers;
import dev.inlay.record.PlainCollections;
import dev.inlay.vector.BatchBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the objects of a {@code writeAll} to a record writer, which gets the same batches as if each were appended in
 * its turn. Other threads turn {@linkplain RecordPiece pieces} of them into columns, where no object can change while it
 * waits: because it is immutable, or because fetching the next ones runs no code of the application.
 *
 * <p>From the first object that is invalid or not plain data, the caller does all the work. So errors, and calls of the
 * application's code, come on the calling thread and in the order of the objects.
 */
final class RecordFeed<T> implements Consumer<T>, AutoCloseable {
    /** Objects take several times the memory of their columns. */
    private static final int OBJECT_BYTES_PER_BYTE = 4;

    private final RecordWriter<T> out;
    private final Object source;
    private final MemoryBudget budget;
    private final int threads;
    private final OrderedTasks<Boolean> tasks;
    private final ArrayDeque<RecordPiece<T>> pieces = new ArrayDeque<>();
    private final ArrayDeque<BatchBuilder> spares = new ArrayDeque<>();

    /** Null until other threads get work. */
    private MemoryBudget.@Nullable Account account;

    private boolean callerOnly;
    private boolean fromPlainCollection;

    /** The objects for the next piece, how many it should get, and their size unless a collection holds them anyway. */
    private List<T> gathered = new ArrayList<>();

    private int pieceRows;
    private long gatheredBytes;

    /** Objects that were waiting are lost with a failure, so it is thrown again if the source goes on. */
    private @Nullable RuntimeException failure;

    /** @param source the iterable or the stream that the objects come from */
    RecordFeed(RecordWriter<T> out, Object source, WriteOptions options) {
        this.out = out;
        this.source = source;
        this.budget = options.memoryBudget();
        this.threads = options.threads();
        this.tasks = new OrderedTasks<>(new Workers(threads, options.executor()));
        this.callerOnly = threads == 1;
    }

    @Override
    public void accept(T object) {
        if (failure != null) {
            throw failure;
        } else if (callerOnly || !(pieceRows > 0 || begin())) {
            append(object);
            return;
        }
        long bytes = fromPlainCollection || object == null ? 0 : out.model.immutableBytes(object);
        gathered.add(object);
        gatheredBytes += bytes;
        callerOnly = bytes < 0;
        if (callerOnly) {
            finish();
        } else if (gathered.size() >= pieceRows
                || (bytes > 0 && gatheredBytes >= OBJECT_BYTES_PER_BYTE * out.batchBytes())) {
            orFail(this::submit);
        }
    }

    /** The caller does the first batch, which shows how large rows are. A small write thus starts no thread. */
    private boolean begin() {
        if (out.batches.rowCount() == 0) {
            return false;
        }
        callerOnly = OBJECT_BYTES_PER_BYTE * out.batchBytes() > MemoryPolicy.BATCHES_AHEAD.bytes(budget);
        fromPlainCollection = PlainCollections.isPlain(source);
        pieceRows = out.likelyBatchRows();
        return !callerOnly;
    }

    private void submit() throws IOException {
        long room = MemoryPolicy.BATCHES_AHEAD.bytes(budget);
        // A builder's arrays may grow to twice its rows, and one huge row makes a batch of its own.
        long bytes = gatheredBytes + 2 * Math.max(out.batchBytes(), out.bytesPerRow());
        if (budget.isTight() || bytes > room) {
            deliverAll();
            spares.clear();
        } else {
            MemoryBudget.Account own = account == null ? budget.open() : account;
            account = own;
            own.reserve(bytes, "Turning records into columns");
            pieces.add(
                    new RecordPiece<>(takeGathered(), spares.isEmpty() ? out.newBuilder() : spares.pop(), bytes, out));
            tasks.submit(bytes, pieces.getLast());
            while (!pieces.isEmpty()
                    && (callerOnly || tasks.isReady() || pieces.size() > 2 * (threads - 1) || own.held() > room)) {
                deliver(pieces.remove());
            }
        }
        pieceRows = out.likelyBatchRows();
    }

    private List<T> takeGathered() {
        List<T> objects = gathered;
        gathered = new ArrayList<>(objects.size());
        gatheredBytes = 0;
        return objects;
    }

    /** Passes on all objects that are still waiting. */
    void finish() {
        if (failure != null) {
            throw failure;
        } else if (!pieces.isEmpty() || !gathered.isEmpty()) {
            orFail(this::deliverAll);
        }
    }

    private void deliverAll() throws IOException {
        while (!pieces.isEmpty()) {
            deliver(pieces.remove());
        }
        takeGathered().forEach(this::append);
    }

    private void deliver(RecordPiece<T> piece) throws IOException {
        int done = 0;
        if (tasks.size() > 0 && tasks.take()) {
            done = piece.done;
            try {
                spares.push(out.addRows(piece.rows, piece.ends, piece.checked));
            } catch (InvalidValueException e) {
                throw numbered(e);
            }
        } else {
            // No other thread may be reading objects while the application's code runs.
            tasks.close();
            callerOnly = true;
        }
        piece.objects.subList(done, piece.objects.size()).forEach(this::appendRest);
        if (account != null) {
            account.release(piece.booked);
        }
    }

    /** An object that did not fit in its piece has not been looked at yet. */
    private void appendRest(T object) {
        if (tasks.size() > 0 && (object == null || !out.model.isPlainData(object))) {
            tasks.close();
            callerOnly = true;
        }
        append(object);
    }

    private void append(T object) {
        try {
            out.append(object);
        } catch (InvalidValueException e) {
            throw numbered(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private InvalidValueException numbered(InvalidValueException refusal) {
        return refusal.at("Record " + out.rowCount());
    }

    private void orFail(LifeCycle.Step step) {
        try {
            step.run();
        } catch (IOException e) {
            failure = new UncheckedIOException(e);
            throw failure;
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    @Override
    public void close() {
        tasks.close();
        if (account != null) {
            account.close();
        }
    }
}
