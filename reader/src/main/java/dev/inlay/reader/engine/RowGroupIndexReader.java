package dev.inlay.reader.engine;

import dev.inlay.ParquetException;
import dev.inlay.format.ChunkIndexes;
import dev.inlay.format.ColumnIndex;
import dev.inlay.format.OffsetIndex;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.column.ChunkPages;
import dev.inlay.reader.column.Dictionary;
import dev.inlay.reader.predicate.RowGroupIndexes;
import dev.inlay.schema.Column;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what pruning asks for. Dictionaries and offset indexes stay with their chunks, for decoding to use again. */
final class RowGroupIndexReader implements RowGroupIndexes {
    private interface Read<T> {
        @Nullable
        T from(ChunkPages chunk) throws IOException;
    }

    private final RowGroupScan scan;
    private final InputFile input;
    private final Map<Integer, @Nullable ColumnIndex> columnIndexes = new HashMap<>();

    RowGroupIndexReader(RowGroupScan scan) {
        this.scan = scan;
        this.input = scan.file.loader.input();
    }

    @Override
    public RowGroup rowGroup() {
        return scan.rowGroup;
    }

    @Override
    public boolean mightContainAny(Column column, long[] hashes) {
        return Objects.requireNonNull(
                read(column, chunk -> ChunkIndexes.of(chunk.metadata(), input).mightContainAny(hashes)));
    }

    @Override
    public @Nullable ColumnVector dictionary(Column column) {
        return read(column, this::dictionary);
    }

    private @Nullable ColumnVector dictionary(ChunkPages chunk) throws IOException {
        try {
            Dictionary<?> dictionary = chunk.metadata().isFullyDictionaryEncoded() ? chunk.dictionary() : null;
            return dictionary == null ? null : dictionary.entries();
        } catch (ParquetException e) {
            throw e.at(chunk.metadata().toString());
        }
    }

    @Override
    public @Nullable ColumnIndex columnIndex(Column column) {
        return columnIndexes.computeIfAbsent(column.index(), unread -> read(column, this::columnIndex));
    }

    /** The index of a single page would only repeat the chunk's bounds, if those are trusted. */
    private @Nullable ColumnIndex columnIndex(ChunkPages chunk) throws IOException {
        ColumnChunk stored = chunk.metadata();
        boolean useful = stored.columnIndexRange() != null
                && (stored.statedPageCount() != 1 || !stored.statistics().hasBounds());
        OffsetIndex pages = useful ? chunk.offsetIndex() : null;
        return pages == null ? null : ChunkIndexes.of(stored, input).readColumnIndex(pages);
    }

    @Override
    public @Nullable OffsetIndex offsetIndex(Column column) {
        return read(column, ChunkPages::offsetIndex);
    }

    private <T> @Nullable T read(Column column, Read<T> read) {
        try {
            return read.from(scan.chunk(scan.file.leafOf(column)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
