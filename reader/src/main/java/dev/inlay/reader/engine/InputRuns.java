package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Runs the queries of a {@link DerivedSource} within the run of its result: they are counted and cancelled with it. */
public final class InputRuns {
    private final ScanContext outer;

    InputRuns(ScanContext outer) {
        this.outer = outer;
    }

    /** Starts a run, which the caller closes. */
    public ScanRun start(Query query) throws IOException {
        return new ScanRun(query, ScanContext.Purpose.VALUES, outer);
    }

    /** Runs the query as {@link CollectingRun} does, and returns the containers that were filled. */
    public <A> List<A> collect(Query query, Supplier<A> supplier, BiConsumer<A, Batch> accumulator) throws IOException {
        return CollectingRun.collect(
                query,
                ScanContext.Purpose.VALUES,
                outer,
                run -> {},
                supplier,
                (container, batch, numbers) -> accumulator.accept(container, batch));
    }

    /** The context of the result's own run. */
    ScanContext context() {
        return outer;
    }

    /** How many rows the query returns. */
    public long count(Query query) throws IOException {
        return ScanRun.count(query, outer);
    }

    /** An account for what the result holds. The end of the outer run returns whatever is left on it. */
    public MemoryBudget.Account memory() {
        return outer.memory.part();
    }

    /** Throws once the outer run is closed, or its consumer has been interrupted. */
    public void check() throws InterruptedIOException {
        outer.control.check();
    }
}
