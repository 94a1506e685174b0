package dev.inlay.writer.input;

import dev.inlay.schema.Layout;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column's part of a valid batch: a view that weighs any run of its rows, and turns it into levels. */
public final class ColumnRows {
    /** Lengths are summed ahead for blocks of so many slots, so that weighing a run takes next to no time. */
    private static final int BLOCK = 256;

    private static final long[] NO_SUMS = {};

    private final ColumnVector vector;
    private final NestingLevel nesting;
    private final int width;
    private final boolean hasLevels;

    /** The total length of the values before each whole block, and after the last; empty if lengths do not count. */
    private final long[] lengthsBefore;

    ColumnRows(ColumnVector vector, NestingLevel nesting, int width) {
        this.vector = vector;
        this.nesting = nesting;
        this.width = width;
        this.hasLevels = nesting.baseLevel() + nesting.optional().length > 0;
        int blocks = width > 0 ? 0 : (nesting.to() - nesting.from()) / BLOCK;
        this.lengthsBefore = blocks == 0 ? NO_SUMS : new long[blocks + 1];
        for (int i = 0; i < blocks; i++) {
            int start = nesting.from() + i * BLOCK;
            lengthsBefore[i + 1] = lengthsBefore[i] + sumLengths(start, start + BLOCK);
        }
    }

    /** What each value of a type weighs, or 0 if that depends on its length. */
    static int width(PrimitiveType type) {
        if (type.physical() != PhysicalType.BYTE_ARRAY) {
            return Math.max(1, type.byteWidth());
        }
        return type.layout() == Layout.BINARIES && type.precision() == 0 ? 0 : Integer.BYTES + type.precision() / 2 + 1;
    }

    public ColumnVector vector() {
        return vector;
    }

    /** The slots of {@link #vector()} that hold a value to store; null if all do. */
    public long @Nullable [] present() {
        return nesting.present();
    }

    /** The first slot of a row, or the end if {@code row} is the row count. */
    public int slotOf(int row) {
        return nesting.slotOf(row);
    }

    /**
     * The PLAIN bytes of these rows' values plus their {@link #maxLevels}. It adds up over rows and ignores whatever lies
     * under nulls, so limits on it cut in the same places however the rows were batched.
     */
    public long weight(int fromRow, int toRow) {
        int from = slotOf(fromRow);
        int to = slotOf(toRow);
        long values = count(nesting.present(), from, to);
        long bytes = width > 0 ? values * width : values * Integer.BYTES + totalLength(from, to);
        return bytes + maxLevels(fromRow, toRow);
    }

    /** The weight of these rows in all the columns. */
    public static long weight(ColumnRows[] columns, int fromRow, int toRow) {
        long total = 0;
        for (ColumnRows column : columns) {
            total += column.weight(fromRow, toRow);
        }
        return total;
    }

    /** The end of the longest run from {@code from} that weighs at most {@code room} in these columns. */
    public static int endWithin(long room, int from, int to, ColumnRows... columns) {
        // Steps double and then halve, so the cost follows the rows taken and not the rows offered.
        int end = from;
        boolean growing = true;
        for (long step = 1; step > 0 && end < to; ) {
            int next = (int) Math.min(to, end + step);
            long weight = weight(columns, end, next);
            if (weight <= room) {
                room -= weight;
                end = next;
            } else {
                growing = false;
            }
            step = growing ? step * 2 : step / 2;
        }
        return end;
    }

    private long totalLength(int from, int to) {
        int first = (int) (((long) from - nesting.from() + BLOCK - 1) / BLOCK);
        int last = (to - nesting.from()) / BLOCK;
        if (first >= last) {
            return sumLengths(from, to);
        }
        return sumLengths(from, nesting.from() + first * BLOCK)
                + (lengthsBefore[last] - lengthsBefore[first])
                + sumLengths(nesting.from() + last * BLOCK, to);
    }

    private long sumLengths(int from, int to) {
        BinaryVector binaries = (BinaryVector) vector;
        int[] lengths = binaries.lengths();
        int[] ids = binaries.ids();
        long[] present = nesting.present();
        long total = 0;
        if (count(present, from, to) < to - from) {
            for (int at = from; at < to; at = (at | 63) + 1) {
                for (long word = bits(present, at, to); word != 0; word &= word - 1) {
                    int slot = at + Long.numberOfTrailingZeros(word);
                    total += lengths[ids == null ? slot : ids[slot]];
                }
            }
        } else if (ids == null) {
            for (int i = from; i < to; i++) {
                total += lengths[i];
            }
        } else {
            for (int i = from; i < to; i++) {
                total += lengths[ids[i]];
            }
        }
        return total;
    }

    /** The bits from {@code at} to the end of its word or to {@code to}, shifted down to bit 0. Null has all set. */
    public static long bits(long @Nullable [] bitmap, int at, int to) {
        long word = (bitmap == null ? -1L : bitmap[at >>> 6]) >>> at;
        return to - at >= 64 ? word : word & ~(-1L << (to - at));
    }

    /** How many bits are set from {@code from} up to {@code to}. Null has all set. */
    public static int count(long @Nullable [] bitmap, int from, int to) {
        return bitmap == null ? to - from : Bitmaps.count(bitmap, from, to);
    }

    /** At least the number of levels that these rows have; 0 for a column without levels. */
    public long maxLevels(int fromRow, int toRow) {
        long levels = 0;
        for (NestingLevel at = hasLevels ? nesting : null; at != null; at = at.parent()) {
            levels += count(at.live(), at.slotOf(fromRow), at.slotOf(toRow));
        }
        return levels;
    }

    /** Stores the levels of these rows from {@code at}, and returns where they end. */
    public int shred(int fromRow, int toRow, int[] repetitions, int[] definitions, int at) {
        int depth = 0;
        for (NestingLevel above = nesting.parent(); above != null; above = above.parent()) {
            depth++;
        }
        if (depth == 0) {
            for (int row = fromRow; row < toRow; row++) {
                definitions[at++] = nesting.definitionLevel(row);
            }
            return at;
        }
        NestingLevel[] nestings = new NestingLevel[depth + 1];
        NestingLevel next = nesting;
        for (int i = depth; next != null; next = next.parent()) {
            nestings[i--] = next;
        }
        // Most entries continue the innermost list, and most elements are present; lists then mend the rest.
        int end = at + (int) maxLevels(fromRow, toRow);
        Arrays.fill(repetitions, at, end, depth);
        Arrays.fill(definitions, at, end, nesting.baseLevel() + nesting.optional().length);
        return shredLists(nestings, 0, fromRow, toRow, repetitions, definitions, at);
    }

    private int shredLists(
            NestingLevel[] nestings, int depth, int from, int to, int[] repetitions, int[] definitions, int at) {
        NestingLevel lists = nestings[depth];
        int[] offsets = nestings[depth + 1].offsets();
        boolean innermost = depth + 2 == nestings.length;
        int absent = innermost ? nesting.nextAbsent(offsets[from], offsets[to]) : 0;
        for (int i = from; i < to; i++) {
            int first = at;
            int start = offsets[i];
            int end = offsets[i + 1];
            if (start == end || !lists.isPresent(i)) {
                definitions[at++] = lists.definitionLevel(i);
            } else if (innermost) {
                // Elements under a null list are absent too, and have no level.
                absent = absent < start ? nesting.nextAbsent(start, offsets[to]) : absent;
                for (; absent < end; absent = nesting.nextAbsent(absent + 1, offsets[to])) {
                    definitions[at + absent - start] = nesting.definitionLevel(absent);
                }
                at += end - start;
            } else {
                at = shredLists(nestings, depth + 1, start, end, repetitions, definitions, at);
            }
            repetitions[first] = depth;
        }
        return at;
    }

    /** Stores the definition levels of a column that has only 0 and 1 as bits from {@code at}. */
    public void shred(int fromRow, int toRow, long[] definitions, int at) {
        if (nesting.present() == null) {
            Bitmaps.fill(definitions, at, at + toRow - fromRow, true);
        } else {
            Bitmaps.copy(nesting.present(), fromRow, definitions, at, toRow - fromRow);
        }
    }
}
