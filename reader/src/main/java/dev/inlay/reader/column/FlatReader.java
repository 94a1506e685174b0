package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.encoding.decode.Decoders;
import dev.inlay.encoding.decode.ScratchBuffers;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a column whose rows are one value each, or null. Definition levels, if any, are already a bitmap. */
final class FlatReader<A> extends ColumnReader<A> {
    private final boolean optional;
    private long pageEnd;

    FlatReader(ChunkPages chunk, FieldLevels leaf, Decoders<A> decoders, long start, long end) {
        super(chunk, leaf, decoders, start, end);
        this.optional = leaf.present() > 0;
    }

    @Override
    int readRun(PageDirectory pages, long first, int count, LeafBuffer<A> out, ScratchBuffers scratch)
            throws IOException {
        for (long next = first; next < first + count; next = row) {
            if (!openPageOf(pages, next, next > first ? out : null)) {
                return (int) (next - first);
            }
            skip((int) (next - row));
            int rows = cursor.step((int) Math.min(first + count - row, pageEnd - row), out);
            int values = rows;
            if (allPresent(rows)) {
                out.addPresent(rows);
            } else {
                values = out.addRows(cursor.definitions, rows);
            }
            cursor.readValues(null, values, out, scratch);
            row += rows;
        }
        return count;
    }

    @Override
    int readRows(PageDirectory pages, long first, int[] rows, int count, LeafBuffer<A> out, ScratchBuffers scratch)
            throws IOException {
        for (int from = 0, to; from < count; from = to) {
            if (!openPageOf(pages, first + rows[from], from > 0 ? out : null)) {
                return from;
            }
            // In the first page, the rows serve as positions as they are if they count from the cursor.
            skip((int) Math.max(0, first + (from == 0 ? 0 : rows[from]) - row));
            long last = first + rows[count - 1];
            long stop = row + cursor.step((int) (Math.min(last + 1, pageEnd) - row), out);
            to = last < stop ? count : firstNotBelow(rows, from, count, (int) (stop - first));
            if (to == from) {
                skip((int) (first + rows[from] - row));
                continue;
            }
            int selected = to - from;
            int base = (int) (row - first);
            int span = rows[to - 1] - base + 1;
            int[] positions = base == 0 ? rows : scratch.positions(selected);
            for (int i = 0; base > 0 && i < selected; i++) {
                positions[i] = rows[from + i] - base;
            }
            if (allPresent(span)) {
                out.addPresent(selected);
                cursor.readValues(positions, selected, out, scratch);
            } else {
                long[] bits = scratch.bits(span);
                int stored = cursor.definitions.readBits(bits, 0, span);
                int[] ranks = scratch.positions(selected);
                int values = out.addSelectedRows(bits, positions, selected, ranks);
                cursor.readValues(ranks, values, out, scratch);
                cursor.skipValues(stored - (values == 0 ? 0 : ranks[values - 1] + 1));
            }
            row += span;
        }
        return count;
    }

    private boolean allPresent(int rows) {
        return !optional || cursor.definitions.skipIfAll(1, rows);
    }

    /**
     * Opens the page that holds row {@code target}, or returns false if the batch is too full for that row. A batch's
     * first row is always read, so {@code begun} is null for it.
     */
    private boolean openPageOf(PageDirectory pages, long target, @Nullable LeafBuffer<A> begun) throws IOException {
        if (begun != null && target >= pageEnd && begun.isFullBefore(null)) {
            return false;
        }
        while (target >= pageEnd) {
            boolean jump = chunk.isSeekable();
            if (!jump) {
                skip((int) (pageEnd - row));
            }
            int rows = open(pages, jump ? pages.pageOf(target) : page + 1);
            row = pages.firstRow(page);
            pageEnd = pages.firstRow(page + 1);
            if (rows != pageEnd - row) {
                throw new CorruptFileException("The page has " + rows + " rows, but its index says " + (pageEnd - row));
            }
        }
        return begun == null || !cursor.fills(begun);
    }

    private void skip(int rows) throws IOException {
        cursor.skipValues(optional ? cursor.definitions.skipBits(rows) : rows);
        row += rows;
    }
}
