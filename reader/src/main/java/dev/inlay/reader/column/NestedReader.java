package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.encoding.decode.BitPlanes;
import dev.inlay.encoding.decode.Decoders;
import dev.inlay.encoding.decode.Lane;
import dev.inlay.encoding.decode.Scratch;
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
    void readRun(PageDirectory pages, long first, int count, LeafBuffer<A> out, Scratch scratch) throws IOException {
        if (chunk.isSeekable() && first >= pages.firstRow(page + 1)) {
            row = pages.firstRow(pages.pageOf(first));
            openPage(pages, pages.pageOf(first));
        }
        advance(pages, first, null, scratch);
        advance(pages, first + count, out, scratch);
    }

    @Override
    void readRows(PageDirectory pages, long first, int[] rows, int count, LeafBuffer<A> out, Scratch scratch)
            throws IOException {
        int base = rows[0];
        int span = rows[count - 1] - base + 1;
        if (count < span / SPARSE) {
            for (int i = 0; i < count; i++) {
                readRun(pages, first + rows[i], 1, out, scratch);
            }
        } else {
            readRun(pages, first + base, span, out, scratch);
            if (count < span) {
                int[] positions = scratch.values(Lane.INTS, count);
                for (int i = 0; i < count; i++) {
                    positions[i] = rows[i] - base;
                }
                out.keep(positions, count, scratch);
            }
        }
    }

    /** Moves to the start of row {@code target}, adding what it passes to {@code out} if there is one. */
    private void advance(PageDirectory pages, long target, @Nullable LeafBuffer<A> out, Scratch scratch)
            throws IOException {
        while (blockStart < blockEnd || refill(pages, target)) {
            int entries = entriesBefore(target);
            if (out == null) {
                skipped.reset(leaf.present());
                cursor.skipValues(skipped.add(cursor.definitions, entries));
            } else {
                int values = out.levels().add(block, blockStart, cursor.definitions, entries);
                cursor.readValues(null, values, out, scratch);
            }
            blockStart += entries;
            if (blockStart < blockEnd) {
                checkRowIsDue(pages);
                return;
            }
        }
        if (row < target) {
            throw new CorruptFileException("The pages end after " + row + " rows, but the row group has more");
        }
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

    /** Counts the block's entries up to the start of row {@code target}, and moves {@link #row} along. */
    private int entriesBefore(long target) {
        int wanted = (int) Math.min(target - row, BLOCK);
        if (!repeated) {
            int entries = Math.min(wanted, blockEnd - blockStart);
            row += entries;
            return entries;
        }
        int left = wanted;
        for (int at = blockStart; at < blockEnd; at = (at | 63) + 1) {
            long starts = rowStarts(at >>> 6) & Bitmaps.mask(at, blockEnd);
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
        return blockEnd - blockStart;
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
