package dev.inlay.reader.column;

import dev.inlay.encoding.decode.BinaryArray;
import dev.inlay.encoding.decode.PairTable;
import dev.inlay.encoding.decode.PrimitiveArrayType;
import dev.inlay.reader.predicate.IdTest;
import dev.inlay.reader.predicate.ValueTest;
import dev.inlay.vector.ColumnVector;
import java.util.Map;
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

    // Made when first needed. Threads may race to set them: the loser's work is merely repeated.
    private @Nullable PairTable<A> entryPairs;
    private @Nullable PairTable<int[]> idPairs;

    Dictionary(A values, int size) {
        this.values = values;
        this.size = size;
        this.withNullEntry = Vectors.wrap(values, values instanceof BinaryArray ? size + 1 : size, null);
    }

    /** The same entries, without the results of one scan's tests. */
    Dictionary<A> untested() {
        return new Dictionary<>(values, size);
    }

    public ColumnVector entries() {
        return withNullEntry.head(size);
    }

    PairTable<A> entryPairs(PrimitiveArrayType<A> arrayType, int width) {
        PairTable<A> table = entryPairs;
        if (table == null || table.width() != width) {
            table = PairTable.of(arrayType, values, size, width);
            entryPairs = table;
        }
        return table;
    }

    PairTable<int[]> idPairs(int width) {
        PairTable<int[]> table = idPairs;
        if (table == null || table.width() != width) {
            table = PairTable.ofIds(size, width);
            idPairs = table;
        }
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
