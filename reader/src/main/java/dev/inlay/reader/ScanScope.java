package dev.inlay.reader;

import dev.inlay.reader.engine.ChunkCache;
import dev.inlay.reader.engine.Query;
import dev.inlay.reader.engine.Settings;
import dev.inlay.reader.source.ScanSource;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Ends the scans that were left running, such as a stream after {@code findFirst()}, with their files and memory.
 * Until then it keeps the indexes and dictionaries that lookups have read, of the files whose footers their source
 * keeps. A {@link ParquetReader} and a dataset each close one. Thread-safe.
 */
public final class ScanScope implements Closeable {
    /** Weak, so that a scan which is dropped while the scope lives on is still released by the collector. */
    private final Set<Closeable> running = Collections.newSetFromMap(new WeakHashMap<>());

    private @Nullable ChunkCache cache;
    private boolean closed;

    /** A scope without scans. */
    public ScanScope() {}

    /** As {@link Scan#of}, for a scan whose runs belong to this scope. */
    public Scan scan(ScanSource source, ReadOptions options) {
        Settings settings = new Settings(options.settings());
        settings.cache = cacheFor(settings);
        return new Scan(Query.of(source, settings), this);
    }

    private synchronized @Nullable ChunkCache cacheFor(Settings settings) {
        if (cache == null && !closed) {
            cache = new ChunkCache(settings);
        }
        return cache != null && cache.suits(settings) ? cache : null;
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
            closed = true;
            if (cache != null) {
                cache.close();
            }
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
