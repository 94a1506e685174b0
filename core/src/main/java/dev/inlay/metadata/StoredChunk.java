package dev.inlay.metadata;

import dev.inlay.ParquetException;
import dev.inlay.io.InputFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a writer claims about a chunk, whether Inlay believes it or not. This is for programs that check files:
 * never prune by it. Statistics may have one bound alone, bounds in reverse, and counts that cannot be true. Only bounds
 * that cannot be compared with values are left out. Dates and timestamps are never rebased.
 */
public final class StoredChunk {
    private final ColumnChunk chunk;
    private final ChunkFields fields;
    private final FooterBytes footer;
    private final StatisticsTrust trust;

    StoredChunk(ColumnChunk chunk, ChunkFields fields) {
        FileMetadata file = chunk.rowGroup().file;
        this.chunk = chunk;
        this.fields = fields;
        this.footer = file.bytes;
        this.trust = file.trust(chunk.column(), WriterFaults.NONE, false, null);
    }

    public Statistics statistics() {
        try {
            return trust.asStored(fields.statistics(footer), fields.valueCount);
        } catch (ParquetException e) {
            throw e.at(chunk.toString());
        }
    }

    /** The data pages, found by stepping from header to header until they hold the chunk's values. */
    public List<StoredPage> readPages(InputFile file) throws IOException {
        PageHeaders headers = new PageHeaders(file, footer.offset);
        List<StoredPage> pages = new ArrayList<>();
        boolean repeated = chunk.column().maxRepetitionLevel() > 0;
        long offset = chunk.offset();
        try {
            for (long left = repeated ? chunk.valueCount() : chunk.rowGroup().rowCount(); left > 0; ) {
                StoredPage page = headers.at(offset);
                if (page.type().isData()) {
                    pages.add(page);
                    left -= page.valueCount();
                }
                offset += page.size();
            }
        } catch (ParquetException e) {
            throw e.at(chunk + ", page at offset " + offset);
        }
        return pages;
    }

    /** The offset index, or null if there is none. Its pages and rows may be out of place and out of order. */
    public @Nullable OffsetIndex readOffsetIndex(InputFile file) throws IOException {
        ByteRange range = chunk.offsetIndexRange();
        return range == null ? null : chunk.parseStoredOffsetIndex(ColumnChunk.read(file, range), 0);
    }

    /**
     * The statistics of each page in the column index, or null if there is none.
     *
     * @throws dev.inlay.CorruptFileException if it describes another number of pages than {@code pages} does
     */
    public @Nullable List<Statistics> readColumnIndex(InputFile file, OffsetIndex pages) throws IOException {
        ByteRange range = chunk.columnIndexRange();
        try {
            return range == null
                    ? null
                    : ColumnIndex.asStored(ColumnChunk.read(file, range), chunk.column(), pages, trust);
        } catch (ParquetException e) {
            throw e.at(chunk + ", column index at " + fields.columnIndexOffset);
        }
    }
}
