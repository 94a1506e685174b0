package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.encoding.decode.Decoders;
import dev.inlay.encoding.decode.Lane;
import dev.inlay.encoding.decode.Scratch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column inside structs, lists or maps. A row ends where the next entry has repetition level 0, so those levels
 * are decoded a block ahead; definition levels and values follow once it is known how many entries the rows have.
 */
final class NestedReader<A> extends ColumnReader<A> {
    private static final int BLOCK = 2048;

    /** Below one row in this many, skipping to each beats decoding all and dropping most. */
    private static final int SPARSE = 16;

    private final boolean repeated;
    private int[] block = {};
    private int blockStart;
    private int blockEnd;

    /** The entries of the page that have not been in a block yet. */
    private int unread;

    NestedReader(ChunkPages chunk, FieldLevels leaf, Decoders<A> decoders, long start, long end) {
        super(chunk, leaf, decoders, start, end);
        this.repeated = leaf.repetition() > 0;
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
                skip(entries, scratch);
            } else {
                if (repeated) {
                    out.levels().addRepetitions(block, blockStart, entries);
                }
                cursor.readValues(null, out.levels().addDefinitions(cursor.definitions, entries), out, scratch);
            }
            blockStart += entries;
            if (blockStart < blockEnd) {
                return;
            }
        }
        if (row < target) {
            throw new CorruptFileException("The pages end after " + row + " rows, but the row group has more");
        }
    }

    private void skip(int entries, Scratch scratch) throws IOException {
        int values = entries;
        if (!cursor.definitions.skipIfAll(leaf.present(), entries)) {
            int[] levels = scratch.positions(entries);
            cursor.definitions.read(levels, 0, entries);
            values = Levels.countAtLeast(levels, 0, entries, leaf.present());
        }
        cursor.skipValues(values);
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
        int at = blockStart;
        // A stretch of no more entries than there are rows left cannot pass the target.
        while (left >= 8 && at < blockEnd) {
            int stretch = Math.min(left, blockEnd - at);
            left -= stretch - Levels.countAtLeast(block, at, at + stretch, 1);
            at += stretch;
        }
        for (; at < blockEnd && (block[at] != 0 || left > 0); at++) {
            left -= block[at] == 0 ? 1 : 0;
        }
        row += wanted - left;
        return at - blockStart;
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
        if (repeated && block.length < Math.min(unread, BLOCK)) {
            block = new int[Math.min(unread, BLOCK)];
        }
        decodeBlock();
        if (repeated && blockEnd > 0 && block[0] != 0 && (index == 0 || pages.knowsRows())) {
            throw new CorruptFileException("The page should start a row, but continues one");
        }
    }

    private void decodeBlock() {
        blockStart = 0;
        blockEnd = Math.min(unread, BLOCK);
        unread -= blockEnd;
        if (repeated) {
            cursor.repetitions.read(block, 0, blockEnd);
        }
    }
}
