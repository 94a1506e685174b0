package dev.inlay.reader.engine;

import dev.inlay.ParquetException;
import dev.inlay.format.ChunkIndexes;
import dev.inlay.format.ColumnIndex;
import dev.inlay.format.OffsetIndex;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.column.ChunkPages;
import dev.inlay.reader.column.Dictionary;
import dev.inlay.reader.predicate.RowGroupIndexes;
import dev.inlay.schema.Column;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads what pruning asks for. Dictionaries and page indexes stay with their chunks, for decoding to use again. */
final class RowGroupIndexReader implements RowGroupIndexes {

    private final RowGroupScan scan;
    private final InputFile input;

    RowGroupIndexReader(RowGroupScan scan) {
        this.scan = scan;
        this.input = scan.file.loader.input();
    }

    @Override
    public RowGroup rowGroup() {
        return scan.rowGroup;
    }

    @Override
    public boolean mightContainAny(Column column, long[] hashes) throws IOException {
        return ChunkIndexes.of(chunk(column).metadata(), input).mightContainAny(hashes);
    }

    @Override
    public @Nullable ColumnVector dictionary(Column column) throws IOException {
        ChunkPages chunk = chunk(column);
        try {
            Dictionary<?> dictionary = chunk.metadata().isFullyDictionaryEncoded() ? chunk.dictionary() : null;
            return dictionary == null ? null : dictionary.entries();
        } catch (ParquetException e) {
            throw e.at(chunk.metadata().toString());
        }
    }

    @Override
    public @Nullable ColumnIndex columnIndex(Column column) throws IOException {
        return chunk(column).columnIndex();
    }

    @Override
    public @Nullable OffsetIndex offsetIndex(Column column) throws IOException {
        return chunk(column).offsetIndex();
    }

    private ChunkPages chunk(Column column) {
        return scan.chunk(scan.file.leafOf(column));
    }
}
