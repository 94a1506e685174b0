package dev.inlay.text.print;

import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.StructVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Copies batches out of a scan's memory. Unlike {@link Batch#copy()}, it copies a column's dictionary once for all the
 * batches that share it, so that its rendered entries stay of use.
 */
final class Detacher {
    private IdentityHashMap<BinaryVector, BinaryVector> dictionaries = new IdentityHashMap<>();

    StructVector detach(Batch batch) {
        IdentityHashMap<BinaryVector, BinaryVector> inUse = new IdentityHashMap<>();
        List<ColumnVector> columns = new ArrayList<>(batch.columnCount());
        for (ColumnVector column : batch.columns()) {
            columns.add(column instanceof BinaryVector values ? detach(values, inUse) : column.copy());
        }
        dictionaries = inUse;
        return StructVector.of(columns, batch.rowCount(), null);
    }

    private ColumnVector detach(BinaryVector values, IdentityHashMap<BinaryVector, BinaryVector> inUse) {
        BinaryVector dictionary = values.dictionary();
        int[] ids = values.ids();
        if (dictionary == null || ids == null) {
            return values.copy();
        }
        BinaryVector copy = dictionaries.get(dictionary);
        if (copy == null) {
            copy = dictionary.copy();
        }
        inUse.put(dictionary, copy);
        long[] validity = values.validity();
        return BinaryVector.ofIds(
                copy, Arrays.copyOf(ids, values.size()), values.size(), validity == null ? null : validity.clone());
    }
}
