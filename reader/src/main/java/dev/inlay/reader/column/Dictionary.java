package dev.inlay.reader.column;

import dev.inlay.internal.Bitmaps;
import dev.inlay.reader.predicate.ValueTest;
import dev.inlay.vector.ColumnVector;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A chunk's decoded dictionary, which all threads share. One zero or empty entry follows the real ones, for the ids of
 * null slots to point at.
 */
public final class Dictionary<A> {
    private final A values;
    private final int size;
    private final ColumnVector withNullEntry;
    private final Map<ValueTest, byte[]> verdicts = new ConcurrentHashMap<>(2);

    Dictionary(A values, int size) {
        this.values = values;
        this.size = size;
        this.withNullEntry = Vectors.wrap(values, size + 1, null);
    }

    A values() {
        return values;
    }

    /** How many real entries there are, and so the id of null. */
    int size() {
        return size;
    }

    ColumnVector withNullEntry() {
        return withNullEntry;
    }

    public ColumnVector entries() {
        return withNullEntry.head(size);
    }

    /** For each id, 1 if its entry passes the test. The test runs once for each entry. */
    byte[] verdicts(ValueTest test) {
        byte[] known = verdicts.get(test);
        if (known == null) {
            long[] matches = new long[Bitmaps.words(size)];
            test.test(entries(), matches);
            known = new byte[size + 1];
            for (int word = 0; word < matches.length; word++) {
                for (long bits = matches[word]; bits != 0; bits &= bits - 1) {
                    known[64 * word + Long.numberOfTrailingZeros(bits)] = 1;
                }
            }
            verdicts.put(test, known);
        }
        return known;
    }
}
