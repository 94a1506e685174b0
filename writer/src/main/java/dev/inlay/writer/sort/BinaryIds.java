package dev.inlay.writer.sort;

import dev.inlay.encoding.encode.BinaryDictionary;
import dev.inlay.encoding.encode.ByteSlices;
import dev.inlay.encoding.encode.ByteStrings;
import dev.inlay.vector.BinaryVector;

/** Numbers the distinct values of a column of binaries from 0 on, as they turn up. It belongs to one thread. */
public final class BinaryIds {
    private final BinaryDictionary table = new BinaryDictionary(false);

    /** A numbering that knows no value yet. */
    public BinaryIds() {}

    /** Puts the id of each slot into {@code ids}. That of a null means nothing. */
    public void assign(BinaryVector vector, int[] ids) {
        BinaryVector dictionary = vector.dictionary();
        int[] entries = vector.ids();
        if (entries != null && dictionary != null && dictionary.size() <= vector.size()) {
            int[] ofEntries = new int[dictionary.size()];
            assign(dictionary, ofEntries);
            for (int row = 0; row < vector.size(); row++) {
                ids[row] = vector.isNull(row) ? 0 : ofEntries[entries[row]];
            }
        } else if (entries == null && vector.nullCount() == 0) {
            assignWithin(vector, ids, Long.MAX_VALUE);
        } else {
            for (int row = 0; row < vector.size(); row++) {
                ids[row] = vector.isNull(row) ? 0 : table.idOf(vector.array(), vector.start(row), vector.length(row));
            }
        }
    }

    /** For a vector without a dictionary, whose nulls are empty. It fails once the values might pass {@code maxBytes}. */
    boolean assignWithin(BinaryVector vector, int[] ids, long maxBytes) {
        ByteSlices strings = new ByteSlices(vector.array(), vector.starts(), vector.lengths(), 0, vector.size());
        return table.intern(strings, ids, 0, maxBytes) == vector.size();
    }

    void assign(ByteStrings values, int[] ids) {
        table.intern(values, ids, Integer.MAX_VALUE);
    }

    /** How many values have ids. */
    public int size() {
        return table.values().size();
    }

    /** The distinct values, by id. */
    ByteStrings values() {
        return table.values();
    }
}
