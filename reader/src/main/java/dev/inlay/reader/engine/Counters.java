package dev.inlay.reader.engine;

import java.util.concurrent.atomic.AtomicLong;

/** What a scan has done so far. */
public final class Counters {
    public final AtomicLong rows = new AtomicLong();
    public final AtomicLong rowGroups = new AtomicLong();
    public final AtomicLong rowGroupsRead = new AtomicLong();
    public final AtomicLong pages = new AtomicLong();
    public final AtomicLong bytes = new AtomicLong();

    Counters() {}
}
