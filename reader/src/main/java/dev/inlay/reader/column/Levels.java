package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.MemoryBudget;
import dev.inlay.encoding.decode.ArrayType;
import dev.inlay.encoding.decode.BitPlanes;
import dev.inlay.encoding.decode.Buffer;
import dev.inlay.encoding.decode.HybridDecoder;
import dev.inlay.encoding.decode.ScratchBuffers;
import dev.inlay.vector.Bitmaps;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The repetition and definition levels of some rows of a nested column, and the bitmaps and offsets that they imply for
 * each field on the column's path. All of it is worked out for a word of 64 entries at a time.
 */
final class Levels {
    private final BitPlanes repetitions;
    private final BitPlanes definitions;
    private int maxDefinition;
    private boolean repeated;

    Levels(MemoryBudget.Account memory) {
        repetitions = new BitPlanes(memory);
        definitions = new BitPlanes(memory);
    }

    void reset(FieldLevels leaf) {
        maxDefinition = leaf.present();
        repeated = leaf.repetition() > 0;
        repetitions.reset(leaf.repetition());
        definitions.reset(leaf.present());
    }

    int size() {
        return definitions.size();
    }

    /** Adds {@code count} entries, and returns how many of them have a value. */
    int add(BitPlanes repetitionLevels, int from, HybridDecoder definitionLevels, int count) {
        repetitions.add(repetitionLevels, from, count);
        return definitions.add(definitionLevels, count);
    }

    /** The bitmap of a field's {@code slots} slots, or null if none of them is null. */
    long @Nullable [] validity(FieldLevels field, int slots, Buffer<long[]> out) {
        if (field.present() <= field.slot()) {
            return null;
        }
        long[] bits = out.reserve(words());
        long nulls = 0;
        int filled = 0;
        for (int word = 0; word < words(); word++) {
            long starts = starts(field.repetition(), field.slot(), word);
            long present = definitions.atLeast(field.present(), word);
            nulls |= starts & ~present;
            filled = Bitmaps.appendSelected(bits, filled, present, starts);
        }
        expect(slots, filled);
        return nulls == 0 ? null : bits;
    }

    /** The offsets of a list's or a map's {@code slots} slots. */
    int[] offsets(FieldLevels field, int slots, Buffer<int[]> out) {
        int[] offsets = out.reserve(slots + 64L);
        int lists = 0;
        int before = 0;
        for (int word = 0; word < words() && lists <= slots; word++) {
            long elements = starts(field.repetition() + 1, field.present() + 1, word);
            for (long left = starts(field.repetition(), field.slot(), word); left != 0; left &= left - 1) {
                offsets[lists++] = before + Long.bitCount(elements & ~left & (left - 1));
            }
            before += Long.bitCount(elements);
        }
        expect(slots, lists);
        offsets[lists] = before;
        expect(0, offsets[0]);
        return offsets;
    }

    /**
     * Keeps the rows at ascending positions. Lists the positions of their values in the scratch space, and returns how
     * many there are.
     */
    int keep(int[] rows, int count, ScratchBuffers scratch) {
        int[] positions = scratch.positions(size() + 4);
        long[] wanted = scratch.bits(size());
        if (repeated) {
            for (int word = 0; word < words(); word++) {
                wanted[word] = starts(0, 0, word);
            }
            positions[Bitmaps.positions(wanted, size(), positions)] = size();
        }
        Arrays.fill(wanted, 0, words(), 0);
        for (int i = 0; i < count; i++) {
            if (repeated) {
                Bitmaps.fill(wanted, positions[rows[i]], positions[rows[i] + 1], true);
            } else {
                Bitmaps.set(wanted, rows[i]);
            }
        }
        long[] wantedValues = scratch.values(ArrayType.LONGS, words());
        int values = 0;
        for (int word = 0; word < words(); word++) {
            long hasValue = definitions.atLeast(maxDefinition, word) & Bitmaps.mask(64 * word, size());
            values = Bitmaps.appendSelected(wantedValues, values, wanted[word], hasValue);
        }
        repetitions.keep(wanted);
        definitions.keep(wanted);
        return Bitmaps.positions(wantedValues, values, positions);
    }

    /** The entries of a word that repeat nothing deeper than {@code repetition}, and reach {@code definition}. */
    private long starts(int repetition, int definition, int word) {
        return ~repetitions.atLeast(repetition + 1, word)
                & definitions.atLeast(definition, word)
                & Bitmaps.mask(64 * word, size());
    }

    private int words() {
        return Bitmaps.words(size());
    }

    static void expect(int expected, int found) {
        if (expected != found) {
            throw new CorruptFileException("The levels give " + found + " values where " + expected + " are due");
        }
    }
}
