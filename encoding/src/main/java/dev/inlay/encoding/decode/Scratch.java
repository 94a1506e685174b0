package dev.inlay.encoding.decode;

import dev.inlay.MemoryBudget;
import dev.inlay.vector.Bitmaps;
import java.util.IdentityHashMap;

/** Arrays for one thread's passing results. All columns share them, so they stay in cache. */
public final class Scratch {
    private final MemoryBudget.Account memory;
    private final IdentityHashMap<Lane<?>, Buffer<?>> values = new IdentityHashMap<>(8);
    private final Buffer<int[]> positions;
    private final Buffer<long[]> bits;

    public Scratch(MemoryBudget.Account memory) {
        this.memory = memory;
        this.positions = new Buffer<>(Lane.INTS, memory);
        this.bits = new Buffer<>(Lane.LONGS, memory);
    }

    @SuppressWarnings("unchecked") // Each buffer is filed under its own lane.
    public <A> A values(Lane<A> lane, int count) {
        Buffer<A> buffer = (Buffer<A>) values.get(lane);
        if (buffer == null) {
            buffer = new Buffer<>(lane, memory);
            values.put(lane, buffer);
        }
        return buffer.reserve(count);
    }

    public int[] positions(int count) {
        return positions.reserve(count);
    }

    public long[] bits(int count) {
        return bits.reserve(Bitmaps.words(count));
    }
}
