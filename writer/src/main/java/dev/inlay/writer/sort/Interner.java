package dev.inlay.writer.sort;

import dev.inlay.encoding.encode.ByteStrings;
import dev.inlay.schema.Field;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the binaries of a field into ids where they have few distinct values, since ids are far cheaper to hold, move and
 * encode. It gives up on a column for good once there are many. Thread-safe.
 */
final class Interner {
    private static final int MAX_ENTRIES = 1 << 10;
    private static final int MAX_BYTES = 16 << 10;

    /** Fewer rows would not repay the dictionary. */
    private static final int MIN_ROWS = 4 * MAX_ENTRIES;

    private final List<Interner> children;
    private final BinaryIds table = new BinaryIds();
    private volatile boolean gaveUp;

    /** Only ever extended, so that the dictionaries of all results share these arrays and agree on each id. */
    private BinaryVector entries = BinaryVector.of(new byte[0], new int[0], new int[0], 0, null);

    private Interner(Field field) {
        this.children = ofEach(field.type().children());
    }

    static List<Interner> ofEach(List<Field> fields) {
        return fields.stream().map(Interner::new).toList();
    }

    /** The same values as a builder's vector has, in which there is no dictionary and nulls are empty. */
    ColumnVector apply(ColumnVector vector) {
        if (vector instanceof BinaryVector binaries) {
            return toIds(binaries);
        } else if (vector instanceof ListVector lists) {
            return ListVector.of(lists.offsets(), child(0, lists.elements()), lists.size(), lists.validity());
        } else if (vector instanceof MapVector maps) {
            return MapVector.of(
                    maps.offsets(), child(0, maps.keys()), child(1, maps.values()), maps.size(), maps.validity());
        } else if (vector instanceof StructVector structs) {
            List<ColumnVector> fields = IntStream.range(0, children.size())
                    .mapToObj(i -> child(i, structs.field(i)))
                    .toList();
            return StructVector.of(fields, structs.size(), structs.validity());
        }
        return vector;
    }

    private ColumnVector child(int index, ColumnVector vector) {
        return children.get(index).apply(vector);
    }

    /** The rows are numbered without the lock, which is held only for their distinct values. */
    private BinaryVector toIds(BinaryVector vector) {
        if (gaveUp || vector.size() < MIN_ROWS) {
            return vector;
        }
        BinaryIds own = new BinaryIds();
        int[] ids = new int[vector.size()];
        boolean few = own.assignWithin(vector, ids, MAX_BYTES);
        int[] shared = new int[own.values().size()];
        BinaryVector dictionary = few ? share(own.values(), shared) : null;
        if (dictionary == null) {
            gaveUp = true;
            return vector;
        }
        for (int i = 0; i < ids.length; i++) {
            ids[i] = shared[ids[i]];
        }
        return BinaryVector.ofIds(dictionary, ids, ids.length, vector.validity());
    }

    /** Finds the shared ids of these values, and returns their dictionary; null if that would be too large. */
    private synchronized @Nullable BinaryVector share(ByteStrings values, int[] ids) {
        table.assign(values, ids);
        ByteStrings all = table.values();
        return all.size() > MAX_ENTRIES || all.plainBytes(all.size()) > MAX_BYTES ? null : extendedTo(all);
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
