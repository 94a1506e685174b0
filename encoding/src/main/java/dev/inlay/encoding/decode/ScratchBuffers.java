package dev.inlay.encoding.decode;

import dev.inlay.MemoryBudget;
import dev.inlay.vector.Bitmaps;
import java.util.IdentityHashMap;

/** Arrays for one thread's passing results. All columns share them, so they stay in cache. */
public final class ScratchBuffers {
    private final MemoryBudget.Account memory;
    private final IdentityHashMap<ArrayType<?>, Buffer<?>> values = new IdentityHashMap<>(8);
    private final Buffer<int[]> positions;
    private final Buffer<long[]> bits;

    public ScratchBuffers(MemoryBudget.Account memory) {
        this.memory = memory;
        this.positions = new Buffer<>(ArrayType.INTS, memory);
        this.bits = new Buffer<>(ArrayType.LONGS, memory);
    }

    @SuppressWarnings("unchecked") // Each buffer is filed under its own array type.
    public <A> A values(ArrayType<A> arrayType, int count) {
        Buffer<A> buffer = (Buffer<A>) values.get(arrayType);
        if (buffer == null) {
            buffer = new Buffer<>(arrayType, memory);
            values.put(arrayType, buffer);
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
