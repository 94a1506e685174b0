package dev.inlay.writer.column;

import dev.inlay.encoding.encode.BinaryDictionary;
import dev.inlay.encoding.encode.ByteSink;
import dev.inlay.encoding.encode.ByteStrings;
import dev.inlay.encoding.encode.DeltaEncoder;
import dev.inlay.encoding.encode.StreamSplitEncoder;
import dev.inlay.internal.Bitmaps;
import dev.inlay.metadata.BloomFilter;
import dev.inlay.metadata.Encoding;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.internal.Decimals;
import dev.inlay.writer.internal.Leaf;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings. Once a vector with a small dictionary has been appended, values are references to entries, so that each
 * entry is copied, hashed and compared once for each batch and not for each row.
 */
final class BinaryValues implements Values {
    private static final int[] NO_REFERENCES = {};

    private final PrimitiveType type;
    private ByteStrings entries;

    /** While {@link #shared}, the entry of each value. Entries are in order of first use, as plain values would be. */
    private int[] references = NO_REFERENCES;

    private boolean shared;
    private int count;

    BinaryValues(PrimitiveType type) {
        this(type, new ByteStrings(type.length() == 0));
    }

    private BinaryValues(PrimitiveType type, ByteStrings entries) {
        this.type = type;
        this.entries = entries;
        this.count = entries.size();
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public long memory() {
        return entries.memory() + 4L * references.length;
    }

    @Override
    public void clear() {
        entries.truncate(0);
        shared = false;
        count = 0;
    }

    @Override
    public void append(Leaf leaf, int from, int to) {
        long[] present = leaf.present();
        int firstEntry = entries.size();
        if (type.precision() > 0) {
            appendDecimals(leaf, from, to);
        } else {
            BinaryVector vector = (BinaryVector) leaf.vector();
            BinaryVector dictionary = vector.dictionary();
            int[] ids = vector.ids();
            if (dictionary != null && ids != null && dictionary.size() < to - from) {
                appendReferences(dictionary, ids, present, from, to);
                return;
            } else if (ids == null && present == null) {
                entries.addAll(vector.array(), vector.starts(), vector.lengths(), from, to);
            } else {
                appendEach(vector, present, from, to);
            }
        }
        int added = entries.size() - firstEntry;
        if (shared) {
            refer(count, firstEntry, added);
        }
        count += added;
    }

    private void appendEach(BinaryVector vector, long @Nullable [] present, int from, int to) {
        byte[] data = vector.array();
        int[] starts = vector.starts();
        int[] lengths = vector.lengths();
        int[] ids = vector.ids();
        for (int at = from; at < to; at = (at | 63) + 1) {
            for (long word = Leaf.bits(present, at, to); word != 0; word &= word - 1) {
                int slot = at + Long.numberOfTrailingZeros(word);
                int entry = ids == null ? slot : ids[slot];
                entries.add(data, starts[entry], lengths[entry]);
            }
        }
    }

    private void appendReferences(BinaryVector dictionary, int[] ids, long @Nullable [] present, int from, int to) {
        if (!shared) {
            shared = true;
            refer(0, 0, count);
        }
        int end = count + (present == null ? to - from : Bitmaps.count(present, from, to));
        int[] target = room(end);
        if (present == null) {
            System.arraycopy(ids, from, target, count, to - from);
        } else {
            for (int at = from, next = count; at < to; at = (at | 63) + 1) {
                for (long word = Leaf.bits(present, at, to); word != 0; word &= word - 1) {
                    target[next++] = ids[at + Long.numberOfTrailingZeros(word)];
                }
            }
        }
        // Made anew each time: the caller may have changed the dictionary since the last batch.
        int[] entryPlusOne = new int[dictionary.size()];
        for (int i = count; i < end; i++) {
            int id = target[i];
            if (entryPlusOne[id] == 0) {
                entries.add(dictionary.array(), dictionary.start(id), dictionary.length(id));
                entryPlusOne[id] = entries.size();
            }
            target[i] = entryPlusOne[id] - 1;
        }
        count = end;
    }

    private void refer(int firstValue, int firstEntry, int length) {
        int[] target = room(firstValue + length);
        for (int i = 0; i < length; i++) {
            target[firstValue + i] = firstEntry + i;
        }
    }

    private int[] room(int size) {
        if (size > references.length) {
            references = Arrays.copyOf(references, RawPage.grown(references.length, size));
        }
        return references;
    }

    /** Each number gets one form: the type's width, or else the fewest bytes. */
    private void appendDecimals(Leaf leaf, int from, int to) {
        byte[] padded = new byte[Math.max(1, type.length())];
        ByteBuffer number = ByteBuffer.allocate(Long.BYTES);
        for (int at = from; at < to; at = (at | 63) + 1) {
            for (long word = Leaf.bits(leaf.present(), at, to); word != 0; word &= word - 1) {
                int slot = at + Long.numberOfTrailingZeros(word);
                if (leaf.vector() instanceof BinaryVector wide) {
                    addDecimal(wide.array(), wide.start(slot), wide.length(slot), padded);
                } else {
                    number.putLong(0, ((LongVector) leaf.vector()).array()[slot]);
                    addDecimal(number.array(), 0, Long.BYTES, padded);
                }
            }
        }
    }

    private void addDecimal(byte[] data, int start, int length, byte[] padded) {
        int width = type.length();
        if (length < padded.length) {
            byte sign = length > 0 && data[start] < 0 ? (byte) -1 : 0;
            Arrays.fill(padded, sign);
            System.arraycopy(data, start, padded, padded.length - length, length);
            entries.add(padded, 0, padded.length);
        } else {
            int first = width > 0 ? start + length - width : Decimals.firstSignificant(data, start, start + length);
            entries.add(data, first, start + length - first);
        }
    }

    /** The values themselves, one entry each. */
    private ByteStrings flat() {
        if (shared) {
            entries = gather(entries, references, count);
            shared = false;
        }
        return entries;
    }

    private ByteStrings gather(ByteStrings from, int[] positions, int length) {
        ByteStrings gathered = new ByteStrings(type.length() == 0);
        for (int i = 0; i < length; i++) {
            gathered.add(from.array(), from.start(positions[i]), from.length(positions[i]));
        }
        return gathered;
    }

    @Override
    public Values select(int[] positions) {
        return new BinaryValues(type, gather(flat(), positions, positions.length));
    }

    @Override
    public long plainBytes(int first) {
        return flat().plainBytes(first);
    }

    @Override
    public void encode(Encoding encoding, int first, ByteSink sink) {
        ByteStrings values = flat();
        switch (encoding) {
            case DELTA_LENGTH_BYTE_ARRAY -> DeltaEncoder.encodeLengths(values, first, sink);
            case DELTA_BYTE_ARRAY -> DeltaEncoder.encodePrefixes(values, first, sink);
            case BYTE_STREAM_SPLIT -> StreamSplitEncoder.encode(values, first, type.length(), sink);
            default -> sink.put(values.array(), 0, values.plainBytes(first));
        }
    }

    @Override
    public Bounds bounds(int @Nullable [] ids, int distinct) {
        // The first word orders nearly all values, except decimals of varying length.
        long usable = type.precision() > 0 && type.length() == 0 ? 0 : -1;
        long flip = type.precision() > 0 ? 0 : Long.MIN_VALUE;
        boolean[] seen = ids != null && !shared && distinct <= count / 2 ? new boolean[distinct] : null;
        int min = 0;
        int max = 0;
        long minKey = (Long.reverseBytes(entries.head(0)) ^ flip) & usable;
        long maxKey = minKey;
        for (int i = 1, size = entries.size(); i < size; i++) {
            if (seen != null && ids != null) {
                if (seen[ids[i]]) {
                    continue;
                }
                seen[ids[i]] = true;
            }
            long key = (Long.reverseBytes(entries.head(i)) ^ flip) & usable;
            if (key >= maxKey && (key > maxKey || compare(i, max) > 0)) {
                max = i;
                maxKey = key;
            } else if (key <= minKey && (key < minKey || compare(i, min) < 0)) {
                min = i;
                minKey = key;
            }
        }
        return new Bounds(prefix(min), prefix(max), 0);
    }

    private int compare(int a, int b) {
        byte[] data = entries.array();
        int startA = entries.start(a);
        int startB = entries.start(b);
        if (type.precision() > 0) {
            // In their one form, longer numbers lie further from zero.
            int sizeA = data[startA] < 0 ? -entries.length(a) : entries.length(a);
            int sizeB = data[startB] < 0 ? -entries.length(b) : entries.length(b);
            if (sizeA != sizeB) {
                return Integer.compare(sizeA, sizeB);
            }
        }
        return Arrays.compareUnsigned(data, startA, entries.end(a), data, startB, entries.end(b));
    }

    private byte[] prefix(int entry) {
        int start = entries.start(entry);
        return Arrays.copyOfRange(entries.array(), start, start + Math.min(entries.length(entry), Bounds.KEPT_BYTES));
    }

    @Override
    public long[] hashes(int first) {
        ByteStrings values = flat();
        long[] hashes = new long[first];
        for (int i = 0; i < first; i++) {
            hashes[i] = BloomFilter.hash(values.array(), values.start(i), values.length(i));
        }
        return hashes;
    }

    @Override
    public Dictionary newDictionary() {
        return new Binaries(type);
    }

    private static final class Binaries implements Dictionary {
        private final PrimitiveType type;
        private final BinaryDictionary table;

        Binaries(PrimitiveType type) {
            this.type = type;
            this.table = new BinaryDictionary(type.length() == 0);
        }

        @Override
        public void intern(Values page, int[] ids) {
            BinaryValues binaries = (BinaryValues) page;
            if (!binaries.shared) {
                table.intern(binaries.entries, ids);
                return;
            }
            int[] entryIds = new int[binaries.entries.size()];
            table.intern(binaries.entries, entryIds);
            for (int i = 0; i < binaries.count; i++) {
                ids[i] = entryIds[binaries.references[i]];
            }
        }

        @Override
        public Values entries() {
            return new BinaryValues(type, table.values());
        }

        @Override
        public long memory() {
            return table.memory();
        }
    }
}
