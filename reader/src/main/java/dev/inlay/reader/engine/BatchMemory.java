package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.encoding.decode.Buffer;
import dev.inlay.encoding.decode.Lane;
import dev.inlay.reader.column.BatchLimit;
import dev.inlay.reader.column.LeafBuffer;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.Widening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The buffers behind one batch. They are handed out in turn and all taken back at once, so a batch that asks as the one
 * before did gets the same arrays, while one from a file with other columns still finds what it needs.
 */
final class BatchMemory {
    /** A conversion between two types. */
    record Conversion(PrimitiveType from, PrimitiveType to) {}

    final MemoryBudget.Account account;
    final BatchLimit limit;

    private final Buffer<int[]> spreading;
    private final Map<Object, Shelf> leaves = new HashMap<>(8);
    private final Map<Object, Shelf> others = new HashMap<>(8);

    private static final class Shelf {
        final List<Object> items = new ArrayList<>();
        int taken;

        boolean isSpent() {
            return taken == items.size();
        }

        Object take() {
            return items.get(taken++);
        }
    }

    BatchMemory(MemoryBudget.Account account) {
        this.account = account;
        this.limit = new BatchLimit(account);
        this.spreading = new Buffer<>(Lane.INTS, account);
    }

    @SuppressWarnings("unchecked") // Shelved by lane.
    <A> LeafBuffer<A> leaf(Lane<A> lane) {
        Shelf shelf = shelf(leaves, lane);
        if (shelf.isSpent()) {
            shelf.items.add(new LeafBuffer<>(lane, spreading, limit, account));
        }
        return (LeafBuffer<A>) shelf.take();
    }

    @SuppressWarnings("unchecked") // Shelved by lane.
    <A> Buffer<A> buffer(Lane<A> lane) {
        Shelf shelf = shelf(others, lane);
        if (shelf.isSpent()) {
            shelf.items.add(new Buffer<>(lane, account));
        }
        return (Buffer<A>) shelf.take();
    }

    Widening widening(Conversion conversion) {
        Shelf shelf = shelf(others, conversion);
        if (shelf.isSpent()) {
            shelf.items.add(new Widening(conversion.from(), conversion.to()));
        }
        return (Widening) shelf.take();
    }

    private static Shelf shelf(Map<Object, Shelf> shelves, Object key) {
        Shelf shelf = shelves.get(key);
        if (shelf == null) {
            shelf = new Shelf();
            shelves.put(key, shelf);
        }
        return shelf;
    }

    /**
     * Takes everything back, lets go of the pages that the batch pointed into, and returns whether the buffers are fit
     * for another batch. Those that grew past their limit are given up.
     */
    boolean recycle() {
        for (Shelf shelf : leaves.values()) {
            while (shelf.taken > 0) {
                ((LeafBuffer<?>) shelf.items.get(--shelf.taken)).release();
            }
        }
        for (Shelf shelf : others.values()) {
            shelf.taken = 0;
        }
        limit.reset();
        if (limit.isReached()) {
            account.close();
            return false;
        }
        return true;
    }
}
