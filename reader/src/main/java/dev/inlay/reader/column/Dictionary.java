package dev.inlay.reader.column;

import dev.inlay.encoding.decode.ByteStrings;
import dev.inlay.reader.predicate.IdTest;
import dev.inlay.reader.predicate.ValueTest;
import dev.inlay.vector.ColumnVector;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A chunk's decoded dictionary, which all threads share. The id of a null slot is the one after the last
 * entry. Byte strings, whose ids reach users, have an empty entry there; other arrays end before it.
 */
public final class Dictionary<A> {
    private final A values;
    private final int size;
    private final ColumnVector vector;
    private final Map<ValueTest, IdTest> tests = new ConcurrentHashMap<>(2);

    Dictionary(A values, int size) {
        this.values = values;
        this.size = size;
        this.vector = Vectors.wrap(values, values instanceof ByteStrings ? size + 1 : size, null);
    }

    A values() {
        return values;
    }

    /** How many real entries there are, and so the id of null. */
    int size() {
        return size;
    }

    ColumnVector vector() {
        return vector;
    }

    public ColumnVector entries() {
        return vector.head(size);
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
