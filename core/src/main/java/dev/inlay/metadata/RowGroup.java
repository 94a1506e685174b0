package dev.inlay.metadata;

import static dev.inlay.metadata.thrift.CompactReader.END;

import dev.inlay.CorruptFileException;
import dev.inlay.ParquetException;
import dev.inlay.metadata.thrift.CompactReader;
import dev.inlay.schema.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run of a file's rows, stored as one chunk for each column. Immutable. */
public final class RowGroup {
    private static final int SORTING_COLUMN_BYTES = 32;

    final FileMetadata file;

    private final int index;
    private final long rowCount;
    private final List<SortingColumn> sortedByChunks;

    /** Where each chunk's metadata begins in the footer's bytes. */
    private final int[] chunkStarts;

    RowGroup(FileMetadata file, int index, CompactReader in, Allowance allowance) {
        this.file = file;
        this.index = file.bytes.firstRowGroup() + index;
        int[] starts = {};
        long rows = -1;
        List<SortingColumn> sorting = List.of();
        for (int id = in.firstField(); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> starts = passChunks(in, allowance);
                case 3 -> rows = in.i64(-1);
                case 4 -> sorting = readSortingColumns(in, allowance);
                default -> in.skip();
            }
        }
        if (rows < 0) {
            throw new CorruptFileException("row group " + index + " has no row count, or a negative one");
        }
        chunkStarts = starts;
        rowCount = rows;
        sortedByChunks = sorting;
    }

    /** The position in {@link FileMetadata#rowGroups()}. */
    public int index() {
        return index;
    }

    public long rowCount() {
        return rowCount;
    }

    /**
     * The chunk of one of the file's own columns, parsed anew by each call. It is null for the value of a map that stores
     * only keys.
     *
     * @throws CorruptFileException if the chunk's metadata is damaged or points outside the file
     * @throws dev.inlay.UnsupportedFeatureException if the chunk is encrypted or lies in another file
     */
    public @Nullable ColumnChunk chunk(Column column) {
        List<Column> columns = file.schema().columns();
        Column own = column.index() < columns.size() ? columns.get(column.index()) : null;
        @SuppressWarnings("ReferenceEquality") // The usual case, and it spares a cold JVM a record's equals.
        boolean same = own == column;
        if (!same && !column.equals(own)) {
            throw new IllegalArgumentException(
                    "Column " + column + " is from another schema than that of " + file.bytes.fileName);
        }
        int position = file.chunkPosition(column.index());
        try {
            return position < 0 ? null : new ColumnChunk(this, column, file.bytes.at(chunkStarts[position]));
        } catch (ParquetException e) {
            throw e.at(place(column));
        }
    }

    /** Every {@link #chunk}, in the order of the columns. */
    public List<ColumnChunk> chunks() {
        List<ColumnChunk> chunks = new ArrayList<>(chunkStarts.length);
        for (Column column : file.schema().columns()) {
            ColumnChunk chunk = chunk(column);
            if (chunk != null) {
                chunks.add(chunk);
            }
        }
        return List.copyOf(chunks);
    }

    /** The order that the writer claims for the rows, major key first, up to any key that names no column. */
    public List<SortingColumn> sortingColumns() {
        List<SortingColumn> keys = new ArrayList<>();
        for (SortingColumn key : sortedByChunks) {
            if (key.columnIndex() < 0 || key.columnIndex() >= chunkStarts.length) {
                break;
            }
            keys.add(new SortingColumn(file.columnIndex(key.columnIndex()), key.descending(), key.nullsFirst()));
        }
        return List.copyOf(keys);
    }

    /** The bytes of all chunks in the file. This parses every chunk. */
    public long compressedSize() {
        return chunks().stream().mapToLong(ColumnChunk::compressedSize).sum();
    }

    /** The bytes of all chunks once decompressed. This parses every chunk. */
    public long uncompressedSize() {
        return chunks().stream().mapToLong(ColumnChunk::uncompressedSize).sum();
    }

    @Override
    public String toString() {
        return file.bytes.fileName + ", row group " + index;
    }

    /**
     * Holds the row count against the chunks. A count is answered without them, and a scan that expects too few rows
     * would never see the others.
     */
    void checkRowCount() {
        if (!file.bytes.isWhole()) {
            return; // An excerpt cannot add up to the total, and the whole footer has passed this check.
        }
        for (Column column : file.schema().columns()) {
            ColumnChunk chunk = chunk(column);
            boolean exact = column.maxRepetitionLevel() == 0 || rowCount == 0;
            if (chunk != null && (exact ? chunk.valueCount() != rowCount : chunk.valueCount() < rowCount)) {
                throw new CorruptFileException("row group " + index + " claims " + rowCount
                        + " rows, which fits neither the footer's total nor the " + chunk.valueCount()
                        + " values of column " + column);
            }
        }
    }

    int chunkCount() {
        return chunkStarts.length;
    }

    String place(Column column) {
        return this + ", column " + column;
    }

    private static int[] passChunks(CompactReader in, Allowance allowance) {
        int[] starts = new int[Math.max(0, allowance.list(in, Integer.BYTES))];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = in.passStruct();
        }
        return starts;
    }

    private static List<SortingColumn> readSortingColumns(CompactReader in, Allowance allowance) {
        List<SortingColumn> keys = new ArrayList<>();
        for (int left = allowance.list(in, SORTING_COLUMN_BYTES); left > 0; left--) {
            int chunk = -1;
            boolean descending = false;
            boolean nullsFirst = false;
            for (int id = in.firstField(); id != END; id = in.nextField(id)) {
                switch (id) {
                    case 1 -> chunk = in.i32(-1);
                    case 2 -> descending = in.bool(false);
                    case 3 -> nullsFirst = in.bool(false);
                    default -> in.skip();
                }
            }
            if (chunk == -1) {
                throw new CorruptFileException("a sorting column names no column");
            }
            keys.add(new SortingColumn(chunk, descending, nullsFirst));
        }
        return keys;
    }
}
