package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.MemoryBudget;
import dev.inlay.format.OffsetIndex;
import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.format.page.PageHeader;
import dev.inlay.format.page.PageReader;
import dev.inlay.metadata.PageType;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where a chunk's dictionary and its data pages lie, and which rows they hold if that can be known without them. */
public final class PageDirectory {
    /** An offset, a size, a first row and an ordinal. */
    private static final long BYTES_PER_PAGE = 24;

    private final boolean repeated;
    private long dictionaryOffset;
    private int dictionarySize;
    private int count;
    private long[] offsets = new long[1];
    private int[] sizes = new int[1];
    private long[] firstRows = new long[2];
    private boolean knowsRows = true;

    /** Each page's position among all data pages, of which those without values are not listed here. */
    private int[] ordinals = new int[1];

    private int nextOrdinal;

    /** Takes the pages from {@code index}, or from their headers if that is null. */
    PageDirectory(ThriftColumnChunk chunk, @Nullable OffsetIndex index, PageLoader loader, MemoryBudget.Account memory)
            throws IOException {
        this.repeated = chunk.column().maxRepetitionLevel() > 0;
        if (index != null) {
            dictionaryOffset = chunk.offset();
            dictionarySize = (int) Math.min(index.offset(0) - chunk.offset(), Integer.MAX_VALUE);
            for (int page = 0; page < index.pageCount(); page++) {
                add(page, index.offset(page), index.size(page), index.rowCount(page), memory);
            }
            return;
        }
        knowsRows = !repeated || chunk.hasReliablePageRows();
        loader.reader(chunk).walk(0, new PageReader.Visitor() {
            @Override
            public void visit(long offset, PageHeader header) throws IOException {
                loader.stop().check();
                add(offset, header, memory);
            }
        });
        long rows = chunk.rowGroup().rowCount();
        if (firstRows[count] != rows) {
            if (!repeated || count == 0) {
                throw new CorruptFileException(
                        "The pages hold " + firstRows[count] + " rows, but the row group has " + rows);
            }
            knowsRows = false;
        }
    }

    private void add(long offset, PageHeader header, MemoryBudget.Account memory) {
        if (header.type() == PageType.DICTIONARY_PAGE) {
            if (dictionarySize > 0 || count > 0) {
                throw new CorruptFileException(
                        "The dictionary page at offset " + offset + " is not the chunk's first page");
            }
            dictionaryOffset = offset;
            dictionarySize = (int) header.totalSize();
        } else if (header.type().isData()) {
            int ordinal = nextOrdinal++;
            if (header.valueCount() > 0) {
                knowsRows &= !repeated || (header.type() == PageType.DATA_PAGE_V2 && header.rowCount() > 0);
                add(
                        ordinal,
                        offset,
                        (int) header.totalSize(),
                        repeated ? header.rowCount() : header.valueCount(),
                        memory);
            }
        }
    }

    private void add(int ordinal, long offset, int size, long rows, MemoryBudget.Account memory) {
        if (count == offsets.length) {
            memory.reserve(BYTES_PER_PAGE * count, "The list of a chunk's pages");
            ordinals = Arrays.copyOf(ordinals, 2 * count);
            offsets = Arrays.copyOf(offsets, 2 * count);
            sizes = Arrays.copyOf(sizes, 2 * count);
            firstRows = Arrays.copyOf(firstRows, 2 * count + 1);
        }
        ordinals[count] = ordinal;
        offsets[count] = offset;
        sizes[count] = size;
        firstRows[count + 1] = firstRows[count] + rows;
        count++;
    }

    long byteCount() {
        return BYTES_PER_PAGE * offsets.length;
    }

    int ordinal(int page) {
        return ordinals[page];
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
