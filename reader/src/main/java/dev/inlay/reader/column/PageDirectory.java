package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.MemoryBudget;
import dev.inlay.ParquetException;
import dev.inlay.format.OffsetIndex;
import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.format.page.PageHeader;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.PageType;
import java.io.IOException;
import java.util.Arrays;

/** Where a chunk's dictionary and its data pages lie, and which rows they hold if that can be known without them. */
public final class PageDirectory {
    private long dictionaryOffset;
    private int dictionarySize;
    private int count;
    private long[] offsets = new long[1];
    private int[] sizes = new int[1];
    private long[] firstRows = new long[2];
    private boolean knowsRows = true;

    private PageDirectory() {}

    static PageDirectory of(OffsetIndex index, ColumnChunk chunk, MemoryBudget.Account memory) {
        PageDirectory pages = new PageDirectory();
        pages.dictionaryOffset = chunk.offset();
        pages.dictionarySize = (int) Math.min(index.offset(0) - chunk.offset(), Integer.MAX_VALUE);
        for (int page = 0; page < index.pageCount(); page++) {
            pages.add(index.offset(page), index.size(page), index.rowCount(page), memory);
        }
        return pages;
    }

    /** Steps from header to header. It goes by the count of values, since a chunk's stated size may be wrong. */
    static PageDirectory walk(ColumnChunk chunk, PageLoader loader, MemoryBudget.Account memory) throws IOException {
        PageDirectory pages = new PageDirectory();
        boolean repeated = chunk.column().maxRepetitionLevel() > 0;
        pages.knowsRows = !repeated || ThriftColumnChunk.of(chunk).hasReliablePageRows();
        long rows = chunk.rowGroup().rowCount();
        long offset = chunk.offset();
        for (long left = repeated ? chunk.valueCount() : rows; left > 0; ) {
            PageHeader header;
            try {
                header = loader.header(offset, chunk.offset() + chunk.compressedSize());
            } catch (ParquetException e) {
                throw e.at("page at offset " + offset);
            }
            if (header.type() == PageType.DICTIONARY_PAGE) {
                if (pages.dictionarySize > 0 || pages.count > 0) {
                    throw new CorruptFileException(
                            "The dictionary page at offset " + offset + " is not the chunk's first page");
                }
                pages.dictionaryOffset = offset;
                pages.dictionarySize = (int) header.totalSize();
            } else if (header.type().isData() && header.valueCount() > 0) {
                pages.knowsRows &= !repeated || (header.type() == PageType.DATA_PAGE_V2 && header.rowCount() > 0);
                pages.add(offset, (int) header.totalSize(), repeated ? header.rowCount() : header.valueCount(), memory);
                left -= header.valueCount();
            }
            offset += header.totalSize();
        }
        if (pages.firstRows[pages.count] != rows) {
            if (!repeated || pages.count == 0) {
                throw new CorruptFileException(
                        "The pages hold " + pages.firstRows[pages.count] + " rows, but the row group has " + rows);
            }
            pages.knowsRows = false;
        }
        return pages;
    }

    private void add(long offset, int size, long rows, MemoryBudget.Account memory) {
        if (count == offsets.length) {
            memory.reserve(20L * count, "The list of a chunk's pages");
            offsets = Arrays.copyOf(offsets, 2 * count);
            sizes = Arrays.copyOf(sizes, 2 * count);
            firstRows = Arrays.copyOf(firstRows, 2 * count + 1);
        }
        offsets[count] = offset;
        sizes[count] = size;
        firstRows[count + 1] = firstRows[count] + rows;
        count++;
    }

    public long dictionaryOffset() {
        return dictionaryOffset;
    }

    /** The bytes that the dictionary page lies in; 0 if there is none. */
    public int dictionarySize() {
        return dictionarySize;
    }

    /** How many data pages there are. */
    public int count() {
        return count;
    }

    public long offset(int page) {
        return offsets[page];
    }

    public int size(int page) {
        return sizes[page];
    }

    /** False for a repeated column's pages if nothing reliable tells their rows. They must be read in order. */
    public boolean knowsRows() {
        return knowsRows;
    }

    /** For {@link #count()}, the row group's row count. */
    public long firstRow(int page) {
        return firstRows[page];
    }

    public int pageOf(long row) {
        int found = Arrays.binarySearch(firstRows, 0, count, row);
        return found >= 0 ? found : -found - 2;
    }
}
