package dev.inlay.writer.sort;

import dev.inlay.encoding.encode.ByteStrings;
import dev.inlay.vector.BinaryVector;
import org.jspecify.annotations.Nullable;

/**
 * Turns a column with few distinct values into ids, which are far cheaper to hold, move and encode. It gives up for good
 * once there are many.
 */
final class Interner {
    private static final int MAX_ENTRIES = 1 << 10;
    private static final int MAX_BYTES = 16 << 10;

    /** Fewer rows would not repay the dictionary. */
    private static final int MIN_ROWS = 4 * MAX_ENTRIES;

    private @Nullable BinaryIds table = new BinaryIds();

    /** Only ever extended, so that the dictionaries of all results share these arrays and agree on each id. */
    private BinaryVector entries = BinaryVector.of(new byte[0], new int[0], new int[0], 0, null);

    /** The same values as ids, or else the vector itself, which has no dictionary and whose nulls are empty. */
    BinaryVector apply(BinaryVector vector) {
        BinaryIds known = table;
        if (known == null || vector.size() < MIN_ROWS) {
            return vector;
        }
        int[] ids = new int[vector.size()];
        if (!known.assignWithin(vector, ids, MAX_BYTES) || known.values().size() > MAX_ENTRIES) {
            table = null;
            return vector;
        }
        return BinaryVector.ofIds(extendedTo(known.values()), ids, ids.length, vector.validity());
    }

    private BinaryVector extendedTo(ByteStrings values) {
        if (entries.size() == 0) {
            entries = BinaryVector.of(new byte[MAX_BYTES], new int[MAX_ENTRIES], new int[MAX_ENTRIES], 0, null);
        }
        for (int id = entries.size(); id < values.size(); id++) {
            entries.starts()[id] = values.start(id);
            entries.lengths()[id] = values.length(id);
            System.arraycopy(values.array(), values.start(id), entries.array(), values.start(id), values.length(id));
        }
        entries = BinaryVector.of(entries.array(), entries.starts(), entries.lengths(), values.size(), null);
        return entries;
    }
}
