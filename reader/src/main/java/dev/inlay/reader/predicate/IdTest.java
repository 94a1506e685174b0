package dev.inlay.reader.predicate;

import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import java.util.Arrays;

/** A value test turned into a test of dictionary ids, by running it once on each entry. Immutable. */
public final class IdTest {
    private final int first;
    private final int passing;

    /** 1 for each id that passes; empty if those are simply the {@link #passing} ids from {@link #first} on. */
    private final byte[] table;

    /** The id after the last entry stands for null, and fails. */
    public IdTest(ValueTest test, ColumnVector entries) {
        int size = entries.size();
        long[] matches = new long[Bitmaps.words(size)];
        test.test(entries, matches);
        passing = Bitmaps.count(matches, 0, size);
        int word = 0;
        while (passing > 0 && matches[word] == 0) {
            word++;
        }
        first = passing == 0 ? 0 : 64 * word + Long.numberOfTrailingZeros(matches[word]);
        boolean contiguous = Bitmaps.count(matches, first, first + passing) == passing;
        table = new byte[contiguous ? 0 : size + 1];
        for (; !contiguous && word < matches.length; word++) {
            for (long bits = matches[word]; bits != 0; bits &= bits - 1) {
                table[64 * word + Long.numberOfTrailingZeros(bits)] = 1;
            }
        }
    }

    /** Sets the bit of each of the {@code size} ids that passes, and clears the others. Later bits mean nothing. */
    public void test(int[] ids, int size, long[] matches) {
        if (table.length == 0) {
            Arrays.fill(matches, 0, Bitmaps.words(size), 0);
            if (passing > 0) {
                RangeKernels.ints(ids, size, first, passing - 1, matches);
            }
            return;
        }
        lookUp(table, ids, size & ~63, matches);
        for (int i = size & ~63; i < size; i++) {
            Bitmaps.put(matches, i, table[ids[i]], 1);
        }
    }

    /** Eight at a time, so that every shift is by a constant. */
    private static void lookUp(byte[] table, int[] ids, int size, long[] matches) {
        long word = 0;
        for (int i = 0; i < size; i += 8) {
            int low = table[ids[i]] | table[ids[i + 1]] << 1 | table[ids[i + 2]] << 2 | table[ids[i + 3]] << 3;
            int high = table[ids[i + 4]] | table[ids[i + 5]] << 1 | table[ids[i + 6]] << 2 | table[ids[i + 7]] << 3;
            word = word >>> 8 | (long) (low | high << 4) << 56;
            matches[i >>> 6] = word; // Right once the word's last eight have been shifted in.
        }
    }
}
