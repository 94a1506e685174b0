package dev.inlay.encoding.decode;

import dev.inlay.MemoryBudget;

/** An array that is reused and grows on demand, within a memory budget. */
public final class Buffer<A> {
    private final ArrayType<A> arrayType;
    private final MemoryBudget.Account memory;
    private A array;

    public Buffer(ArrayType<A> arrayType, MemoryBudget.Account memory) {
        this.arrayType = arrayType;
        this.memory = memory;
        this.array = arrayType.allocate(0);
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
        if (size + more > arrayType.capacity(array)) {
            array = arrayType.ensure(array, size, size + more, memory);
        }
        return array;
    }
}
