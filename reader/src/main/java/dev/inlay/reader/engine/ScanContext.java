package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks of one run are handed: the query, which never changes, and the few things that they must share. Each
 * of those guards its own state.
 */
final class ScanContext implements AutoCloseable {
    /** What a run's consumer wants of the matching rows. */
    enum Purpose {
        VALUES,
        COUNT,
        /** Their {@link RowNumbers}. */
        ROW_NUMBERS
    }

    final Query query;
    final Purpose purpose;
    final Settings settings;

    /** Whether matching rows need no batch, nor any order, and may just be added to the {@link #counters}. */
    final boolean onlyCounts;

    final MemoryBudget.Account memory;
    final BufferPool buffers;
    final OffsetAndLimit rows;
    final ScanControl control;
    final Projection.Cache projections;
    final Counters counters;

    ScanContext(Query query) {
        this(query, Purpose.VALUES, null);
    }

    /** For a run that may be part of an {@code outer} one. */
    ScanContext(Query query, Purpose purpose, @Nullable ScanContext outer) {
        this.counters = new Counters(outer == null ? null : outer.counters, purpose != Purpose.ROW_NUMBERS);
        this.purpose = purpose;
        this.query = query;
        this.settings = query.settings();
        this.onlyCounts = purpose == Purpose.COUNT && query.limit() == Long.MAX_VALUE;
        this.memory = settings.budget.open();
        this.buffers = new BufferPool(memory, settings.workers.threads());
        this.rows = new OffsetAndLimit(query.offset(), query.limit());
        this.control = new ScanControl(memory, outer == null ? null : outer.control);
        this.projections = new Projection.Cache(query);
    }

    /** Gives back all memory, once no task is running. */
    @Override
    public void close() {
        try (memory) {
            control.stop();
        } finally {
            buffers.clear();
        }
    }
}
