package dev.inlay.encoding.decode;

import dev.inlay.MemoryBudget;

/** An array that is reused and grows on demand, within a memory budget. */
public final class Buffer<A> {
    private final Lane<A> lane;
    private final MemoryBudget.Account memory;
    private A array;

    public Buffer(Lane<A> lane, MemoryBudget.Account memory) {
        this.lane = lane;
        this.memory = memory;
        this.array = lane.allocate(0);
    }

    public A array() {
        return array;
    }

    /** The array with room for {@code capacity} values; what it held may be lost. */
    public A reserve(long capacity) {
        return extend(0, capacity);
    }

    /** The array with its first {@code size} values, and room for {@code more}. */
    public A extend(int size, long more) {
        if (size + more > lane.capacity(array)) {
            array = lane.ensure(array, size, size + more, memory);
        }
        return array;
    }
}
