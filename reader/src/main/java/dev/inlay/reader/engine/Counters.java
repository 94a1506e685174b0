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

    /** What a run within another reads counts for the {@code outer} one too. Its rows do not. */
    Counters(@Nullable Counters outer) {
        rowGroups = outer == null ? new AtomicLong() : outer.rowGroups;
        rowGroupsRead = outer == null ? new AtomicLong() : outer.rowGroupsRead;
        pages = outer == null ? new AtomicLong() : outer.pages;
        bytes = outer == null ? new AtomicLong() : outer.bytes;
    }
}
