package dev.inlay.reader.column;

import dev.inlay.encoding.decode.BinaryArray;
import dev.inlay.reader.predicate.IdTest;
import dev.inlay.reader.predicate.ValueTest;
import dev.inlay.vector.ColumnVector;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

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

    IdTest onIds(ValueTest test) {
        IdTest known = tests.get(test);
        if (known == null) {
            known = new IdTest(test, entries());
            tests.put(test, known);
        }
        return known;
    }
}
