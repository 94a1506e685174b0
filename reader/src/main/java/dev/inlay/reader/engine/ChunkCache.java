package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.column.ParsedChunk;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The indexes and dictionaries that lookups have read, which an open reader or dataset keeps for later ones. Those that
 * were used longest ago go first. Thread-safe.
 */
public final class ChunkCache implements AutoCloseable {
    /** A row group stands for one footer that was read once, so its identity tells files and their versions apart. */
    private static final class Key {
        private final RowGroup rowGroup;
        private final int column;

        Key(RowGroup rowGroup, int column) {
            this.rowGroup = rowGroup;
            this.column = column;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && key.rowGroup.equals(rowGroup) && key.column == column;
        }

        @Override
        public int hashCode() {
            return 31 * rowGroup.hashCode() + column;
        }
    }

    private final MemoryBudget budget;
    private final boolean checksums;

    // All guarded by this.
    private final Map<Key, ParsedChunk> chunks = new LinkedHashMap<>(16, 0.75f, true);
    private MemoryBudget.@Nullable Account memory;
    private long bytes;
    private boolean closed;

    public ChunkCache(Settings settings) {
        this.budget = settings.budget;
        this.checksums = settings.checksums;
    }

    /** Whether scans with these settings may share the cache. A page that was not verified must not pass for one that was. */
    public boolean suits(Settings settings) {
        return budget.equals(settings.budget) && checksums == settings.checksums;
    }

    synchronized @Nullable ParsedChunk get(RowGroup rowGroup, int column) {
        return chunks.get(new Key(rowGroup, column));
    }

    /** Keeps what is known of a chunk, if that is more than before and there is room. */
    synchronized void put(RowGroup rowGroup, int column, ParsedChunk chunk) {
        Key key = new Key(rowGroup, column);
        ParsedChunk before = chunks.get(key);
        if (closed || (before != null && before.bytes() >= chunk.bytes())) {
            return;
        }
        if (before != null) {
            chunks.remove(key);
            bytes -= before.bytes();
        }
        // An idle reader cannot give way, so its room depends on what all others hold, their caches included.
        long others = budget.used() - (memory == null ? 0 : memory.held());
        long room = Math.min(MemoryPolicy.CACHE.bytes(budget), MemoryPolicy.LOOKUP_CACHES.bytes(budget) - others);
        if (chunk.bytes() <= room) {
            chunks.put(key, chunk);
            bytes += chunk.bytes();
            shrinkTo(room);
        } else {
            shrinkTo(bytes);
        }
    }

    /** Gives up everything if the budget is tight. Each scan of the reader calls this as it comes to a file. */
    void giveWay() {
        if (budget.isTight()) {
            shrinkTo(0);
        }
    }

    /** Drops chunks until the rest take at most this much, and books what they take. */
    private synchronized void shrinkTo(long most) {
        Iterator<ParsedChunk> oldestFirst = chunks.values().iterator();
        while (bytes > most && oldestFirst.hasNext()) {
            bytes -= oldestFirst.next().bytes();
            oldestFirst.remove();
        }
        long due = bytes < MemoryPolicy.UNBOOKED_CACHE.bytes(budget) ? 0 : bytes;
        if (memory == null && due > 0) {
            memory = budget.openIdle();
        }
        if (memory != null && due > memory.held()) {
            memory.reserve(due - memory.held(), "What a reader keeps for lookups");
        } else if (memory != null) {
            memory.release(memory.held() - due);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        chunks.clear();
        bytes = 0;
        if (memory != null) {
            memory.close();
        }
    }
}
