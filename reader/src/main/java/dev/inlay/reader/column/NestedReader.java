package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.encoding.decode.ArrayType;
import dev.inlay.encoding.decode.BitPlanes;
import dev.inlay.encoding.decode.Decoders;
import dev.inlay.encoding.decode.ScratchBuffers;
import dev.inlay.vector.Bitmaps;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column inside structs, lists or maps. A row ends where the next entry has repetition level 0, so those levels
 * are decoded a block ahead; definition levels and values follow once it is known how many entries the rows have.
 */
final class NestedReader<A> extends ColumnReader<A> {
    private static final int BLOCK = 8192;

    /** Below one row in this many, skipping to each beats decoding all and dropping most. */
    private static final int SPARSE = 16;

    private final boolean repeated;
    private final BitPlanes block;
    private final BitPlanes skipped;
    private int blockStart;
    private int blockEnd;

    /** The entries of the page that have not been in a block yet. */
    private int unread;

    NestedReader(ChunkPages chunk, FieldLevels leaf, Decoders<A> decoders, long start, long end) {
        super(chunk, leaf, decoders, start, end);
        this.repeated = leaf.repetition() > 0;
        this.block = new BitPlanes(decoders.memory());
        this.skipped = new BitPlanes(decoders.memory());
    }

    @Override
    int readRun(PageDirectory pages, long first, int count, LeafBuffer<A> out, ScratchBuffers scratch)
            throws IOException {
        if (chunk.isSeekable() && first >= pages.firstRow(page + 1)) {
            row = pages.firstRow(pages.pageOf(first));
            openPage(pages, pages.pageOf(first));
        }
        advance(pages, first, null, scratch);
        return (int) (advance(pages, first + count, out, scratch) - first);
    }

    @Override
    int readRows(PageDirectory pages, long first, int[] rows, int count, LeafBuffer<A> out, ScratchBuffers scratch)
            throws IOException {
        int base = rows[0];
        int span = rows[count - 1] - base + 1;
        if (count < span / SPARSE || (count < span && leavesOutAPage(pages, first, rows, count))) {
            int done = 0;
            while (done < count && readRun(pages, first + rows[done], 1, out, scratch) == 1) {
                done++;
            }
            return done;
        }
        reading = null;
        int read = readRun(pages, first + base, span, out, scratch);
        int kept = read == span ? count : firstNotBelow(rows, 0, count, base + read);
        if (kept < read) {
            int[] positions = scratch.values(ArrayType.INTS, kept);
            for (int i = 0; i < kept; i++) {
                positions[i] = rows[i] - base;
            }
            out.keep(positions, kept, scratch);
        }
        return kept;
    }

    /** Whether a page between the first and the last of these rows holds none of them, and need not be read. */
    private boolean leavesOutAPage(PageDirectory pages, long first, int[] rows, int count) throws IOException {
        int last = chunk.isSeekable() ? pages.pageOf(first + rows[count - 1]) : -1;
        for (int between = last < 0 ? 0 : pages.pageOf(first + rows[0]) + 1; between < last; between++) {
            int next = firstNotBelow(rows, 0, count, (int) (pages.firstRow(between) - first));
            if (first + rows[next] >= pages.firstRow(between + 1)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Moves to the start of row {@code target}, adding what it passes to {@code out} if there is one. Returns the row
     * before which all are complete. That is an earlier one if {@code out} is full and has at least one whole row.
     */
    private long advance(PageDirectory pages, long target, @Nullable LeafBuffer<A> out, ScratchBuffers scratch)
            throws IOException {
        long earliestEnd = out == null ? Long.MAX_VALUE : out.levels().size() > 0 ? row : row + 1;
        while (blockStart < blockEnd || refill(pages, target)) {
            if (out != null && row >= earliestEnd && blockStart < blockEnd && cursor.fills(out)) {
                long complete = !repeated || (rowStarts(blockStart >>> 6) >>> blockStart & 1) != 0 ? row : row - 1;
                if (complete >= earliestEnd && complete < target) {
                    return complete;
                }
            }
            int stop = out == null ? blockEnd : blockStart + cursor.step(blockEnd - blockStart, out);
            int entries = entriesBefore(target, stop);
            if (out == null) {
                skipped.reset(leaf.present());
                cursor.skipValues(skipped.add(cursor.definitions, entries));
            } else {
                int values = out.levels().add(block, blockStart, cursor.definitions, entries);
                cursor.readValues(null, values, out, scratch);
                out.limit.expectSlots(entries);
            }
            blockStart += entries;
            if (blockStart < stop) {
                checkRowIsDue(pages);
                return target;
            } else if (out != null
                    && row >= earliestEnd
                    && row < target
                    && isBetweenPages(pages)
                    && out.isFullBefore(null)) {
                return row;
            }
        }
        if (row < target) {
            throw new CorruptFileException("The pages end after " + row + " rows, but the row group has more");
        }
        return target;
    }

    /** Whether the page is used up, and the next is known to start a row. */
    private boolean isBetweenPages(PageDirectory pages) {
        return blockStart == blockEnd && unread == 0 && pages.knowsRows();
    }

    /** A row begins at the cursor. Nothing else would notice one too many, since reading ends or jumps before it. */
    private void checkRowIsDue(PageDirectory pages) {
        long limit = pages.knowsRows()
                ? pages.firstRow(page + 1)
                : chunk.metadata().rowGroup().rowCount();
        if (row >= limit) {
            throw new CorruptFileException("The page should end at row " + limit + ", but has more rows");
        }
    }

    /** Counts the block's entries before {@code stop} and the start of row {@code target}, and moves {@link #row} along. */
    private int entriesBefore(long target, int stop) {
        int wanted = (int) Math.min(target - row, BLOCK);
        if (!repeated) {
            int entries = Math.min(wanted, stop - blockStart);
            row += entries;
            return entries;
        }
        int left = wanted;
        for (int at = blockStart; at < stop; at = (at | 63) + 1) {
            long starts = rowStarts(at >>> 6) & Bitmaps.mask(at, stop);
            if (Long.bitCount(starts) > left) {
                for (; left > 0; left--) {
                    starts &= starts - 1;
                }
                row += wanted;
                return (at & ~63) + Long.numberOfTrailingZeros(starts) - blockStart;
            }
            left -= Long.bitCount(starts);
        }
        row += wanted - left;
        return stop - blockStart;
    }

    private long rowStarts(int word) {
        return ~block.atLeast(1, word);
    }

    /** Decodes the next block. False if the rows before {@code target} are known to be complete, or the chunk ends. */
    private boolean refill(PageDirectory pages, long target) throws IOException {
        if (unread == 0) {
            if (pages.knowsRows() && row != pages.firstRow(page + 1)) {
                throw new CorruptFileException(
                        "The page ends at row " + row + ", but should at " + pages.firstRow(page + 1));
            } else if (page + 1 == pages.count() || (pages.knowsRows() && row == target)) {
                return false;
            }
            openPage(pages, page + 1);
        } else {
            decodeBlock();
        }
        return true;
    }

    private void openPage(PageDirectory pages, int index) throws IOException {
        unread = open(pages, index);
        decodeBlock();
        if (blockEnd > 0 && (rowStarts(0) & 1) == 0 && (index == 0 || pages.knowsRows())) {
            throw new CorruptFileException("The page should start a row, but continues one");
        }
    }

    private void decodeBlock() {
        blockStart = 0;
        blockEnd = Math.min(unread, BLOCK);
        unread -= blockEnd;
        block.reset(leaf.repetition());
        if (repeated) {
            block.add(cursor.repetitions, blockEnd);
        }
    }
}
