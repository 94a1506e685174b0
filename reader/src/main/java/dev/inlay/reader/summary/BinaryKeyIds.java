package dev.inlay.reader.summary;

import dev.inlay.LimitExceededException;
import dev.inlay.format.BloomFilter;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.VectorOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The ids of a key that is held as bytes. An entry of a dictionary is looked up once, however many rows have it. */
final class BinaryKeyIds extends KeyIds {
    private static final int MOST_BYTES = 1 << 30;
    private static final int UNSEEN = -1;
    private static final byte[] ZERO = {0};

    private final PrimitiveType type;
    private final boolean decimal;

    // The values by id. The table holds their hashes.
    private byte[] data = new byte[64];
    private int[] starts = new int[8];
    private int[] lengths = new int[8];
    private int end;

    private @Nullable BinaryVector dictionary;

    /** The id of each entry of the {@link #dictionary}, and then that of null. */
    private int[] idsOfEntries = {};

    BinaryKeyIds(PrimitiveType type) {
        this.type = type;
        this.decimal = type.kind() == Kind.DECIMAL;
    }

    @Override
    void assign(ColumnVector values, int[] ids) {
        BinaryVector binaries = (BinaryVector) values;
        BinaryVector entries = binaries.dictionary();
        int[] positions = binaries.ids();
        if (entries != null && positions != null) {
            assignByEntry(entries, positions, values.validity(), values.size(), ids);
            return;
        }
        for (int i = 0; i < values.size(); i++) {
            ids[i] = values.isNull(i) ? idOfNull() : idOf(binaries, i);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A scan hands out the same dictionary for a whole column chunk.
    private void assignByEntry(BinaryVector entries, int[] positions, long @Nullable [] validity, int size, int[] ids) {
        int ofNull = entries.size();
        if (entries != dictionary) {
            dictionary = entries;
            idsOfEntries = idsOfEntries.length <= ofNull ? new int[ofNull + 1] : idsOfEntries;
            Arrays.fill(idsOfEntries, 0, ofNull + 1, UNSEEN);
        }
        for (int i = assignSeen(positions, validity, ofNull, 0, size, ids); i < size; ) {
            boolean present = validity == null || Bitmaps.get(validity, i);
            idsOfEntries[present ? positions[i] : ofNull] = present ? idOf(entries, positions[i]) : idOfNull();
            i = assignSeen(positions, validity, ofNull, i, size, ids);
        }
    }

    /** Assigns ids up to the first row whose entry is unseen, and returns its position, or else {@code to}. */
    private int assignSeen(int[] positions, long @Nullable [] validity, int ofNull, int from, int to, int[] ids) {
        int[] known = idsOfEntries;
        for (int i = from; i < to; i++) {
            int present = validity == null ? -1 : -(int) (validity[i >>> 6] >>> i & 1);
            int id = known[(positions[i] & present) | (ofNull & ~present)];
            if (id == UNSEEN) {
                return i;
            }
            ids[i] = id;
        }
        return to;
    }

    private int idOfNull() {
        int next = table.size();
        int id = table.idOfNull();
        return id == next ? store(id, ZERO, 0, 0) : id;
    }

    private int idOf(BinaryVector values, int slot) {
        byte[] bytes = values.array();
        int start = values.start(slot);
        int length = values.length(slot);
        // Equal decimals may differ in length, so each is cut to its shortest form.
        for (; decimal && length > 1 && bytes[start] == bytes[start + 1] >> 7; length--) {
            start++;
        }
        return decimal && length == 0 ? idOf(ZERO, 0, 1) : idOf(bytes, start, length);
    }

    /** A value whose hash is taken by another moves on to the next number. */
    private int idOf(byte[] bytes, int start, int length) {
        for (long hash = BloomFilter.hash(bytes, start, length); ; hash++) {
            int next = table.size();
            int id = table.idOf(hash);
            if (id == next) {
                return store(id, bytes, start, length);
            } else if (Arrays.equals(data, starts[id], starts[id] + lengths[id], bytes, start, start + length)) {
                return id;
            }
        }
    }

    private int store(int id, byte[] bytes, int start, int length) {
        if (id == starts.length) {
            starts = Arrays.copyOf(starts, 2 * id);
            lengths = Arrays.copyOf(lengths, 2 * id);
        }
        if (length > MOST_BYTES - end) {
            throw new LimitExceededException("The distinct values of a key of groupBy take more than 1 GiB");
        } else if (end + length > data.length) {
            data = Arrays.copyOf(data, 2 * Integer.highestOneBit(end + length - 1));
        }
        System.arraycopy(bytes, start, data, end, length);
        starts[id] = end;
        lengths[id] = length;
        end += length;
        return id;
    }

    @Override
    ColumnVector values(int[] ids) {
        int[] ownStarts = Arrays.stream(ids).map(id -> starts[id]).toArray();
        int[] ownLengths = Arrays.stream(ids).map(id -> lengths[id]).toArray();
        return BinaryVector.of(data, ownStarts, ownLengths, ids.length, validity(ids));
    }

    @Override
    int[] sorted() {
        int[] ids = Positions.upTo(table.size());
        ColumnVector all = BinaryVector.of(data, starts, lengths, ids.length, validity(ids));
        VectorOrder order = new VectorOrder(type, false, false);
        return Positions.sort(ids, (a, b) -> order.compare(all, a, all, b));
    }

    @Override
    long byteCount() {
        return super.byteCount() + data.length + 8L * starts.length;
    }
}
