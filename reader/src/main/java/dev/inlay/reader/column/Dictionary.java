package dev.inlay.reader.column;

import dev.inlay.MemoryBudget;
import dev.inlay.encoding.decode.BinaryArray;
import dev.inlay.encoding.decode.PairTable;
import dev.inlay.encoding.decode.PrimitiveArrayType;
import dev.inlay.reader.predicate.IdTest;
import dev.inlay.reader.predicate.ValueTest;
import dev.inlay.vector.ColumnVector;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A chunk's decoded dictionary, which all threads share. An empty entry follows byte strings, for the ids of null slots
 * to point at. An array of numbers ends with its last entry.
 */
public final class Dictionary<A> {
    final A values;
    final ColumnVector withNullEntry;

    /** How many real entries there are, and so the id of null. */
    final int size;

    private final Map<ValueTest, IdTest> tests = new ConcurrentHashMap<>(2);

    /** Where the tables of pairs are booked; null in the copy that is only kept between scans. */
    private final MemoryBudget.@Nullable Account memory;

    // By the width of their ids, which may grow from page to page.
    private final Map<Integer, PairTable<A>> entryPairs = new ConcurrentHashMap<>(2);
    private final Map<Integer, PairTable<int[]>> idPairs = new ConcurrentHashMap<>(2);

    Dictionary(A values, int size, MemoryBudget.@Nullable Account memory) {
        this.memory = memory;
        this.values = values;
        this.size = size;
        this.withNullEntry = Vectors.wrap(values, values instanceof BinaryArray ? size + 1 : size, null);
    }

    /** The same entries, without one scan's tables and the results of its tests. */
    Dictionary<A> untested(MemoryBudget.@Nullable Account owner) {
        return new Dictionary<>(values, size, owner);
    }

    public ColumnVector entries() {
        return withNullEntry.head(size);
    }

    PairTable<A> entryPairs(PrimitiveArrayType<A> arrayType, int width) {
        return entryPairs.computeIfAbsent(width, key -> booked(PairTable.of(arrayType, values, size, key)));
    }

    PairTable<int[]> idPairs(int width) {
        return idPairs.computeIfAbsent(width, key -> booked(PairTable.ofIds(size, key)));
    }

    private <T> PairTable<T> booked(PairTable<T> table) {
        Objects.requireNonNull(memory).reserve(table.bytes(), "A dictionary");
        return table;
    }

    IdTest onIds(ValueTest test) {
        IdTest known = tests.get(test);
        if (known == null) {
            known = new IdTest(test, entries());
            tests.put(test, known);
        }
        return known;
    }
}
