package dev.inlay.reader.engine;

import dev.inlay.ParquetException;
import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.metadata.ByteRange;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.reader.column.ChunkPages;
import dev.inlay.reader.column.PageDirectory;
import dev.inlay.reader.column.ParsedChunk;
import dev.inlay.reader.fetch.Prefetch;
import dev.inlay.reader.predicate.Predicate.ColumnTest;
import dev.inlay.reader.predicate.Pruning;
import dev.inlay.reader.predicate.RowRanges;
import dev.inlay.reader.predicate.ValueTest;
import dev.inlay.schema.Column;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Foresees which bytes of a row group will be read. A wrong guess costs time and nothing else. */
final class ExpectedReads {
    private ExpectedReads() {}

    /**
     * All that pruning may ask for, and the offset indexes that then locate the pages. Pruning asks in turn and may stop
     * early, but one round of requests for everything is quicker than a round for each.
     */
    static Prefetch forPruning(RowGroupScan scan, int requestCost) {
        Prefetch prefetch = new Prefetch();
        for (Column column : scan.undecided() ? scan.file.columns : scan.file.projection.columns()) {
            ParsedChunk kept = scan.kept(column);
            if (kept == null || (!kept.offsetIndexRead() && kept.directory() == null)) {
                add(prefetch, chunk(scan, column)::offsetIndexRange, 0);
            }
        }
        if (scan.undecided()) {
            for (ColumnTest test : scan.predicate().columnTests()) {
                addIndexes(prefetch, scan, test, requestCost);
            }
        }
        return prefetch;
    }

    private static void addIndexes(Prefetch prefetch, RowGroupScan scan, ColumnTest test, int requestCost) {
        ColumnChunk chunk = chunk(scan, test.column());
        ParsedChunk kept = scan.kept(test.column());
        if (kept == null || !kept.columnIndexRead()) {
            add(prefetch, chunk::columnIndexRange, 0);
        }
        if (test instanceof ValueTest value) {
            if (Pruning.probesOf(value) != null) {
                add(prefetch, chunk::bloomFilterRange, requestCost);
            }
            if (chunk.isFullyDictionaryEncoded() && (kept == null || kept.dictionary() == null)) {
                // Without an offset index, finding the dictionary's end visits every page header of the chunk.
                long front = range(chunk::offsetIndexRange) == null
                                || !ThriftColumnChunk.of(chunk).hasReliablePageRows()
                        ? Long.MAX_VALUE
                        : chunk.dataPageOffset() - chunk.offset() + ChunkPages.SMALL;
                prefetch.add(chunk.offset(), Math.min(front, chunk.compressedSize()));
            }
        }
    }

    /** The pages that hold the candidates, and their dictionaries. Rows that are certain to match need no test. */
    static Prefetch forRows(RowGroupScan scan, RowRanges candidates, RowRanges certain) throws IOException {
        RowRanges tested = candidates.intersect(certain.complement(scan.rowGroup.rowCount()));
        Prefetch prefetch = new Prefetch();
        for (ChunkPages pages : scan.plan()) {
            ColumnChunk chunk = pages.metadata();
            RowRanges rows = scan.file.projection.leafOf(chunk.column()) >= 0 ? candidates : tested;
            if (rows.isEmpty()) {
                continue;
            } else if (rows.rowCount() == chunk.rowGroup().rowCount()
                    || chunk.statedPageCount() == 1
                    || pages.offsetIndex() == null
                    || !pages.isSeekable()) {
                add(prefetch, chunk::offsetIndexRange, 0);
                prefetch.add(chunk.offset(), chunk.compressedSize());
                continue;
            }
            PageDirectory directory = pages.directory();
            if (!pages.hasLoadedDictionary()) {
                prefetch.add(directory.dictionaryOffset(), directory.dictionarySize());
            }
            for (int page : pagesOf(directory, rows)) {
                prefetch.addPart(directory.offset(page), directory.size(page), chunk.offset(), chunk.compressedSize());
            }
        }
        return prefetch;
    }

    /** The pages that hold any of {@code rows}, in order. */
    static int[] pagesOf(PageDirectory directory, RowRanges rows) {
        IntStream.Builder pages = IntStream.builder();
        int page = 0;
        for (int range = 0; range < rows.size(); range++) {
            page = Math.max(page, directory.pageOf(rows.start(range)));
            for (; directory.firstRow(page) < rows.end(range); page++) {
                pages.add(page);
            }
        }
        return pages.build().toArray();
    }

    private static ColumnChunk chunk(RowGroupScan scan, Column column) {
        return Objects.requireNonNull(scan.rowGroup.chunk(column));
    }

    private static void add(Prefetch prefetch, Supplier<@Nullable ByteRange> stated, int lengthIfUnstated) {
        ByteRange range = range(stated);
        if (range != null) {
            prefetch.add(range.offset(), range.length() > 0 ? range.length() : lengthIfUnstated);
        }
    }

    /** A damaged range is for its reader to report, if it has one. */
    private static @Nullable ByteRange range(Supplier<@Nullable ByteRange> stated) {
        try {
            return stated.get();
        } catch (ParquetException damaged) {
            return null;
        }
    }
}
