package dev.inlay.reader;

import dev.inlay.reader.engine.Query;
import dev.inlay.reader.source.ScanSource;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Ends the scans that were left running, such as a stream after {@code findFirst()}, with their files and memory. A
 * {@link ParquetReader} and a dataset each close one. Thread-safe.
 */
public final class ScanScope implements Closeable {
    /** Weak, so that a scan which is dropped while the scope lives on is still released by the collector. */
    private final Set<Closeable> running = Collections.newSetFromMap(new WeakHashMap<>());

    /** A scope without scans. */
    public ScanScope() {}

    /** As {@link Scan#of}, for a scan whose runs belong to this scope. */
    public Scan scan(ScanSource source, ReadOptions options) {
        return new Scan(Query.of(source, options.settings()), this);
    }

    synchronized void add(Closeable run) {
        running.add(run);
    }

    /** Closes every run that has started and not ended. Its consumer then gets an {@link IllegalStateException}. */
    @Override
    public void close() throws IOException {
        List<Closeable> runs;
        synchronized (this) {
            runs = List.copyOf(running);
            running.clear();
        }
        IOException failure = null;
        for (Closeable run : runs) {
            try {
                run.close();
            } catch (IOException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
