package dev.inlay.format;

import static dev.inlay.metadata.Statistics.UNKNOWN;

import dev.inlay.CorruptFileException;
import dev.inlay.ParquetException;
import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.format.page.PageReader;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.PageType;
import dev.inlay.metadata.Statistics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a writer claims about a chunk, whether Inlay believes it or not. This is for programs that check files:
 * never prune by it. Statistics may have one bound alone, bounds in reverse, and counts that cannot be true. Only bounds
 * that cannot be compared with values are left out. Dates and timestamps are never rebased.
 */
public final class StoredChunk {
    private final ThriftColumnChunk chunk;

    private StoredChunk(ColumnChunk chunk) {
        this.chunk = ThriftColumnChunk.of(chunk);
    }

    /** All that the writer of this chunk claims. */
    public static StoredChunk of(ColumnChunk chunk) {
        return new StoredChunk(chunk);
    }

    public Statistics statistics() {
        return chunk.storedStatistics();
    }

    /** The data pages, found by stepping from header to header until they hold the chunk's values. */
    public List<StoredPage> readPages(InputFile file) throws IOException {
        List<StoredPage> pages = new ArrayList<>();
        try {
            PageReader.ofHeaders(chunk, file).walk(file.requestCostInBytes(), (offset, header) -> {
                if (header.type().isData()) {
                    boolean counted = header.type() == PageType.DATA_PAGE_V2;
                    long rows = counted ? header.rowCount() : UNKNOWN;
                    long nulls = counted ? Math.max(UNKNOWN, header.nullCount()) : UNKNOWN;
                    pages.add(new StoredPage(
                            header.type(), offset, header.totalSize(), header.valueCount(), rows, nulls));
                }
            });
        } catch (ParquetException e) {
            throw e.at(chunk.toString());
        }
        return pages;
    }

    /** The offset index, or null if there is none. Its pages and rows may be out of place and out of order. */
    public @Nullable OffsetIndex readOffsetIndex(InputFile file) throws IOException {
        return OffsetIndex.read(chunk, file);
    }

    /**
     * The statistics of each page in the column index, or null if there is none.
     *
     * @throws dev.inlay.CorruptFileException if it describes another number of pages than {@code pages} does
     */
    public @Nullable List<Statistics> readColumnIndex(InputFile file, OffsetIndex pages) throws IOException {
        ColumnIndex index = ColumnIndex.read(chunk, file, pages, chunk.trustAsStored());
        if (index != null && !index.describesEachPage()) {
            throw new CorruptFileException(
                            "its lists do not have one entry for each of the " + pages.pageCount() + " pages")
                    .at(chunk + ", column index at "
                            + Objects.requireNonNull(chunk.columnIndexRange()).offset());
        }
        return index == null ? null : index.asStored();
    }
}
