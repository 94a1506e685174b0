package dev.inlay.record;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** An unmodifiable list of exactly its array. Unlike {@code List.of}, it may hold nulls and makes no second copy. */
final class FixedList<E extends @Nullable Object> extends AbstractList<E> implements RandomAccess, Serializable {
    private static final long serialVersionUID = 1;
    private static final FixedList<Object> EMPTY = new FixedList<>(new Object[0]);

    private final Object[] elements;

    FixedList(Object[] elements) {
        this.elements = elements;
    }

    static FixedList<Object> copyOf(Object[] source, int from, int to) {
        return from == to ? EMPTY : new FixedList<>(Arrays.copyOfRange(source, from, to));
    }

    @Override
    @SuppressWarnings("unchecked")
    public E get(int index) {
        return (E) elements[index];
    }

    @Override
    public int size() {
        return elements.length;
    }

    @Override
    public Object[] toArray() {
        return elements.clone();
    }
}
