package dev.inlay.reader.engine;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What a scan has done so far. */
public final class Counters {
    public final AtomicLong rows = new AtomicLong();
    public final AtomicLong rowGroups;
    public final AtomicLong rowGroupsRead;
    public final AtomicLong pages;
    public final AtomicLong bytes;

    /** The rows in all batches that have been made, which the consumer may not have taken yet. */
    final AtomicLong decoded = new AtomicLong();

    /**
     * What a run within another reads counts for the {@code outer} one too. Its rows do not, and its row groups only if
     * asked, since another run may visit them again.
     */
    Counters(@Nullable Counters outer, boolean withRowGroups) {
        rowGroups = outer == null || !withRowGroups ? new AtomicLong() : outer.rowGroups;
        rowGroupsRead = outer == null || !withRowGroups ? new AtomicLong() : outer.rowGroupsRead;
        pages = outer == null ? new AtomicLong() : outer.pages;
        bytes = outer == null ? new AtomicLong() : outer.bytes;
    }
}
