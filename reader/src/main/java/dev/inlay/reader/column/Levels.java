package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.MemoryBudget;
import dev.inlay.encoding.decode.Buffer;
import dev.inlay.encoding.decode.HybridDecoder;
import dev.inlay.encoding.decode.Lane;
import dev.inlay.internal.Bitmaps;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The repetition and definition levels of some rows of a nested column, and the bitmaps and offsets that they imply for
 * each field on the column's path. The loops have no data-dependent branch: {@code (a - b) >>> 31} is {@code a < b}.
 */
final class Levels {
    private final Buffer<int[]> repetitions;
    private final Buffer<int[]> definitions;
    private int maxDefinition;
    private boolean repeated;
    private int size;

    /** Bit {@code d % 64} is set if definition level {@code d} may occur, which spares most fields a bitmap. */
    private long seen;

    Levels(MemoryBudget.Account memory) {
        repetitions = new Buffer<>(Lane.INTS, memory);
        definitions = new Buffer<>(Lane.INTS, memory);
    }

    void reset(int maxDefinition, boolean repeated) {
        this.maxDefinition = maxDefinition;
        this.repeated = repeated;
        size = 0;
        seen = 0;
    }

    int size() {
        return size;
    }

    /** Sets the repetition levels of the entries that {@link #addDefinitions} adds next. */
    void addRepetitions(int[] levels, int from, int count) {
        System.arraycopy(levels, from, repetitions.extend(size, count), size, count);
    }

    /** Adds {@code count} entries, and returns how many of them have a value. */
    int addDefinitions(HybridDecoder decoder, int count) {
        int[] levels = definitions.extend(size, count);
        int from = size;
        size += count;
        if (decoder.skipIfAll(maxDefinition, count)) {
            Arrays.fill(levels, from, size, maxDefinition);
            return count;
        }
        decoder.read(levels, from, count);
        int values = countAtLeast(levels, from, size, maxDefinition);
        if (values < count) {
            long bits = 0;
            for (int i = from; i < from + count; i++) {
                bits |= 1L << levels[i];
            }
            seen |= bits;
        }
        return values;
    }

    static int countAtLeast(int[] levels, int from, int to, int level) {
        int count = 0;
        for (int i = from; i < to; i++) {
            count += (level - 1 - levels[i]) >>> 31;
        }
        return count;
    }

    /** The bitmap of a field's {@code slots} slots, or null if none of them is null. */
    long @Nullable [] validity(FieldLevels field, int slots, Buffer<long[]> out) {
        if (!mayOccur(field.slot(), field.present())) {
            return null;
        }
        int[] definition = definitions.array();
        int[] repetition = repeated ? repetitions.array() : definition;
        int deeper = repeated ? field.repetition() + 1 : maxDefinition + 1;
        int absent = field.slot() - 1;
        int isNull = field.present() - 1;
        long[] bits = out.reserve(Bitmaps.words(size) + 1);
        long word = 0;
        int filled = 0;
        int words = 0;
        for (int i = 0; i < size; i++) {
            int starts = repetition[i] - deeper;
            word |= (long) ((starts & (isNull - definition[i])) >>> 31) << filled;
            filled += (starts & (absent - definition[i])) >>> 31;
            if (filled == 64) {
                bits[words++] = word;
                word = 0;
                filled = 0;
            }
        }
        bits[words] = word;
        expect(slots, 64 * words + filled);
        return bits;
    }

    /** The offsets of a list's or a map's {@code slots} slots. */
    int[] offsets(FieldLevels field, int slots, Buffer<int[]> out) {
        int[] definition = definitions.array();
        int[] repetition = repetitions.array();
        int deeper = field.repetition() + 1;
        int absent = field.slot() - 1;
        int empty = field.present();
        int[] offsets = out.reserve(size + 1L);
        int lists = 0;
        int elements = 0;
        for (int i = 0; i < size; i++) {
            offsets[lists] = elements; // Final only if this entry starts a list; else the next that does overwrites it.
            lists += ((repetition[i] - deeper) & (absent - definition[i])) >>> 31;
            elements += ((repetition[i] - deeper - 1) & (empty - definition[i])) >>> 31;
        }
        offsets[lists] = elements;
        expect(slots, lists);
        expect(0, offsets[0]);
        return offsets;
    }

    /** Keeps the rows at ascending positions. Lists the positions of their values, and returns how many there are. */
    int keep(int[] rows, int count, int[] valuePositions) {
        int[] definition = definitions.array();
        int[] repetition = repetitions.array();
        int kept = 0;
        int keptValues = 0;
        int values = 0;
        int row = -1;
        int next = 0;
        boolean keeping = false;
        for (int i = 0; i < size; i++) {
            if (!repeated || repetition[i] == 0) {
                keeping = next < count && rows[next] == ++row;
                next += keeping ? 1 : 0;
            }
            int hasValue = definition[i] == maxDefinition ? 1 : 0;
            if (keeping) {
                if (repeated) {
                    repetition[kept] = repetition[i];
                }
                definition[kept++] = definition[i];
                valuePositions[keptValues] = values;
                keptValues += hasValue;
            }
            values += hasValue;
        }
        size = kept;
        return keptValues;
    }

    private boolean mayOccur(int from, int to) {
        return from < to && (to >= 64 || ((seen >>> from) << -(to - from)) != 0);
    }

    static void expect(int expected, int found) {
        if (expected != found) {
            throw new CorruptFileException("The levels give " + found + " values where " + expected + " are due");
        }
    }
}
