package dev.inlay.writer.input;

import dev.inlay.vector.Bitmaps;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The fields on the way to a leaf whose vectors share their slots: those at the top level, or those under the same list
 * or map. A null bitmap has every bit set. Immutable.
 *
 * @param parent the nesting level of the enclosing list or map
 * @param offsets for each slot of the parent, where its elements start here; empty at the top level
 * @param from the first of the slots that the batch's rows span, which end before {@code to}
 * @param live the slots that are not under a null of the parent
 * @param present the live slots at which no field so far is null
 * @param baseLevel a live slot's definition level, but for one more for each of {@code optional} that has its bit set
 */
@SuppressWarnings("ArrayRecordComponent") // Levels are never compared.
record NestingLevel(
        @Nullable NestingLevel parent,
        int[] offsets,
        int from,
        int to,
        long @Nullable [] live,
        long @Nullable [] present,
        int baseLevel,
        long[][] optional) {
    private static final long[][] NO_BITMAPS = {};

    static NestingLevel top(int rows) {
        return new NestingLevel(null, new int[0], 0, rows, null, null, 0, NO_BITMAPS);
    }

    /** This nesting level with one more nullable field. */
    NestingLevel withOptional(long @Nullable [] validity) {
        long[] both = present;
        if (validity != null && Bitmaps.count(validity, from, to) < to - from) {
            both = Bitmaps.and(present, validity, to);
        }
        if (both == null) {
            return new NestingLevel(parent, offsets, from, to, live, null, baseLevel + 1, optional);
        }
        long[][] more = Arrays.copyOf(optional, optional.length + 1);
        more[optional.length] = both;
        return new NestingLevel(parent, offsets, from, to, live, both, baseLevel, more);
    }

    /** The nesting level of the elements, given offsets that never decrease. */
    NestingLevel elements(int[] starts) {
        long[] reached = null;
        for (int i = nextAbsent(from, to); i < to; i = nextAbsent(i + 1, to)) {
            if (starts[i] < starts[i + 1]) {
                if (reached == null) {
                    reached = new long[Bitmaps.words(starts[to])];
                    Arrays.fill(reached, -1L);
                }
                Bitmaps.fill(reached, starts[i], starts[i + 1], false);
            }
        }
        int level = baseLevel + optional.length + 1;
        return new NestingLevel(this, starts, starts[from], starts[to], reached, reached, level, NO_BITMAPS);
    }

    /** The first slot from this one that is not {@link #present}, or {@code end} or more if there is none before. */
    int nextAbsent(int slot, int end) {
        for (; present != null && slot < end; slot = (slot | 63) + 1) {
            long absent = ~present[slot >>> 6] >>> slot;
            if (absent != 0) {
                return slot + Long.numberOfTrailingZeros(absent);
            }
        }
        return end;
    }

    NestingLevel outermost() {
        return parent == null ? this : parent.outermost();
    }

    boolean isPresent(int slot) {
        return present == null || Bitmaps.get(present, slot);
    }

    int definitionLevel(int slot) {
        int level = baseLevel;
        for (long[] bitmap : optional) {
            level += (int) (bitmap[slot >>> 6] >>> slot) & 1;
        }
        return level;
    }

    /** The first slot of a row, or the end if {@code row} is the row count. */
    int slotOf(int row) {
        return parent == null ? row : offsets[parent.slotOf(row)];
    }

    /** The row that holds a slot. */
    int rowOf(int slot) {
        if (parent == null) {
            return slot;
        }
        int owner = parent.from;
        while (offsets[owner + 1] <= slot) {
            owner++;
        }
        return parent.rowOf(owner);
    }
}
