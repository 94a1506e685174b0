package dev.inlay.reader.engine;

import dev.inlay.heap.SelfSuppression;
import dev.inlay.reader.engine.ScanContext.Purpose;
import dev.inlay.reader.pipeline.UnorderedTasks;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchLoan;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One execution of a query that adds each batch to a container on the thread that decoded it. */
public final class CollectingRun<A> implements UnorderedTasks.Owner<DecodedBatch>, Closeable {
    /** An accumulator that is also told where the rows lie, in a run for that purpose. */
    interface Sink<A> {
        void accept(A container, Batch batch, @Nullable RowNumbers rowNumbers);
    }

    private final ScanContext context;
    private final UnorderedTasks<DecodedBatch> tasks;
    private final Supplier<? extends A> supplier;
    private final Sink<A> accumulator;

    /** By slot. The lock under which a slot changes threads also publishes its container. */
    private final List<@Nullable A> containers;

    /** What the caller's code threw, which is never translated. */
    private volatile @Nullable Throwable callersFailure;

    private volatile boolean ended;

    private CollectingRun(
            Query query,
            Purpose purpose,
            @Nullable ScanContext outer,
            Supplier<? extends A> supplier,
            Sink<A> accumulator)
            throws IOException {
        Settings settings = query.settings();
        List<? extends SourceFile> files = query.list().files();
        this.supplier = supplier;
        this.accumulator = accumulator;
        this.containers = nulls(Math.min(settings.workers.threads(), UnorderedTasks.MOST_THREADS));
        this.context = new ScanContext(query, purpose, outer);
        this.tasks = new UnorderedTasks<>(FileTask.of(context, files), this, settings.workers, settings.budget);
    }

    @SuppressWarnings("unchecked") // The array holds only nulls, and stays behind the list.
    private static <A> List<@Nullable A> nulls(int count) {
        return (List<@Nullable A>) Arrays.asList(new Object[count]);
    }

    /**
     * Runs the query, and returns the containers that were filled: none if there are no rows.
     *
     * @param onStart is given what cancels the run
     */
    public static <A> List<A> collect(
            Query query,
            Consumer<Closeable> onStart,
            Supplier<? extends A> supplier,
            BiConsumer<? super A, ? super Batch> accumulator)
            throws IOException {
        return collect(
                query,
                Purpose.VALUES,
                null,
                onStart,
                supplier,
                (container, batch, numbers) -> accumulator.accept(container, batch));
    }

    static <A> List<A> collect(
            Query query,
            Purpose purpose,
            @Nullable ScanContext outer,
            Consumer<Closeable> onStart,
            Supplier<? extends A> supplier,
            Sink<A> accumulator)
            throws IOException {
        if (query.limit() == Long.MAX_VALUE && !(query.source() instanceof DerivedSource)) {
            CollectingRun<A> run = new CollectingRun<>(query, purpose, outer, supplier, accumulator);
            onStart.accept(run);
            return run.finish();
        }
        // Which rows lie within a limit is known only in their order, and a result is made on one thread.
        List<A> filled = new ArrayList<>(1);
        try (ScanRun run = new ScanRun(query, purpose, outer)) {
            onStart.accept(run);
            for (Batch batch = run.next(); batch != null; batch = run.next()) {
                if (filled.isEmpty()) {
                    filled.add(supplier.get());
                }
                accumulator.accept(filled.get(0), batch, purpose == Purpose.ROW_NUMBERS ? run.rowNumbers() : null);
            }
        }
        return filled;
    }

    @SuppressWarnings("ReferenceEquality") // It must be the very same exception.
    private List<A> finish() throws IOException {
        Throwable failure;
        try (context) {
            failure = tasks.run();
        }
        ended = true;
        if (failure == null) {
            return containers.stream().filter(Objects::nonNull).toList();
        } else if (failure != callersFailure && SelfSuppression.undo(failure) instanceof OutOfMemoryError full) {
            throw context.settings.budget.exhausted(full);
        }
        throw CollectingRun.<IOException>unchanged(failure);
    }

    /** Code in Kotlin or Scala may throw a checked exception that no signature here declares. */
    @SuppressWarnings("unchecked")
    private static <E extends Throwable> RuntimeException unchanged(Throwable failure) throws E {
        throw (E) failure;
    }

    @Override
    public void accept(int slot, DecodedBatch decoded) throws IOException {
        context.control.check();
        try (BatchLoan loan = new BatchLoan(decoded.batch())) {
            A container = containers.get(slot);
            if (container == null) {
                container = supplier.get();
                containers.set(slot, container);
            }
            accumulator.accept(container, loan.batch(), decoded.rowNumbers());
        } catch (Throwable e) {
            synchronized (this) {
                callersFailure = callersFailure == null ? e : callersFailure;
                tasks.fail(e);
            }
        }
        context.buffers.give(decoded.memory());
    }

    @Override
    public boolean beginStep() throws IOException {
        context.control.beginStep();
        return context.rows.startsReadingAhead() || context.rows.readsAhead();
    }

    @Override
    public void stop() {
        context.control.stop();
    }

    /** Cancels the run without waiting for it, since the caller's code may do this from within. */
    @Override
    public void close() {
        if (!ended) { // Making the exception would be a noticeable part of a lookup.
            tasks.fail(ScanControl.closed());
        }
    }
}
