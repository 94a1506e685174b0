package dev.inlay.reader.engine;

import dev.inlay.MemoryPolicy;
import dev.inlay.ParquetException;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.schema.Column;
import java.util.List;

/**
 * The memory that a scan of one file takes when it does not read ahead, judging by the footer: a page and the dictionary
 * of each column, one page as it is stored, and a batch.
 *
 * @param least what a scan of all the rows is sure to book
 * @param likely what it is likely to take of the heap
 */
record WorkingSet(long least, long likely) {
    static final WorkingSet NONE = new WorkingSet(0, 0);

    /** A smaller file never waits for memory, since estimating its needs would add a twentieth to its scan. */
    private static final int TINY_FILE_BYTES = 32 << 10;

    /** Goes by the row group with the most rows, since parsing the chunks of all would slow down a short scan. */
    static WorkingSet of(List<RowGroupScan> rowGroups, Settings settings) {
        RowGroupScan longest = null;
        for (RowGroupScan each : rowGroups) {
            longest = longest == null || each.rowGroup.rowCount() > longest.rowGroup.rowCount() ? each : longest;
        }
        try {
            return longest == null || longest.file.metadata.footerOffset() < TINY_FILE_BYTES
                    ? NONE
                    : of(longest, settings);
        } catch (ParquetException damaged) {
            return NONE; // The scan reports it when it gets there, after the rows before.
        }
    }

    private static WorkingSet of(RowGroupScan scan, Settings settings) {
        boolean unfiltered = scan.predicate() == Predicate.Constant.TRUE;
        double least = 0;
        double pages = 0;
        double storedPage = 0;
        double decoded = 0;
        for (Column column : unfiltered ? scan.file.projection.columns() : scan.file.columns) {
            ColumnChunk chunk = scan.rowGroup.chunk(column);
            if (chunk != null) {
                double expansion = (double) chunk.uncompressedSize() / Math.max(1, chunk.compressedSize());
                double dictionary = Math.min(
                        (double) chunk.uncompressedSize(), expansion * (chunk.dataPageOffset() - chunk.offset()));
                // Writers that do not count their pages, such as DuckDB, tend to make one of a chunk.
                int count = chunk.statedPageCount();
                double data = chunk.uncompressedSize() - dictionary;
                least += count > 0 && unfiltered ? data / count : 0;
                // The last page may be nearly empty, so the others may be larger than the average.
                double page = data / Math.max(1, count - 1);
                // A dictionary is held twice: as its page, and decoded.
                pages += footprint(page) + 2 * footprint(dictionary);
                storedPage = Math.max(storedPage, Math.max(page, dictionary) / Math.max(1, expansion));
                decoded += BatchSizing.decodedBytes(chunk);
            }
        }
        double batch = decoded * Math.min(1, (double) settings.batchRows / scan.rowGroup.rowCount());
        double mostInBatch = (double) MemoryPolicy.BATCH.bytes(settings.budget);
        double likely = pages + footprint(storedPage) + 2 * Math.min(batch, mostInBatch);
        return new WorkingSet((long) least, (long) Math.min(likely, 1L << 50));
    }

    /** Pages differ in size, and their arrays are made with room to spare. */
    private static double footprint(double pageBytes) {
        return (double) MemoryPolicy.footprint((long) Math.min(1.25 * pageBytes, 1L << 40));
    }
}
