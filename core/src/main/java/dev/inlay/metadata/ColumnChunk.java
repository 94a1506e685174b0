package dev.inlay.metadata;

import dev.inlay.CorruptFileException;
import dev.inlay.ParquetException;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.WriterFaults.Fault;
import dev.inlay.metadata.thrift.CompactReader;
import dev.inlay.schema.Column;
import dev.inlay.schema.PhysicalType;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pages of one column in one row group. Immutable. Its methods name file, row group and column when they fail. */
public final class ColumnChunk {
    /** The key under which the metadata of a chunk that Inlay copied holds its {@link #foreignEncoder()}. */
    public static final String ENCODER_KEY = "inlay.created_by";

    private static final Set<Encoding> DICTIONARY_AND_LEVELS =
            EnumSet.of(Encoding.PLAIN_DICTIONARY, Encoding.RLE, Encoding.BIT_PACKED);

    // A chunk within both limits is one page to any writer by default, and skipping a part of it gains next to nothing.
    private static final int FEW_VALUES = 1 << 14;
    private static final int FEW_BYTES = 1 << 18;

    private final RowGroup rowGroup;
    private final Column column;
    private final FooterBytes footer;
    private final ChunkFields fields;
    private final long offset;

    /** Found when first needed. Threads may race to set it, since all find the same immutable value. */
    private @Nullable ChunkOrigin origin;

    @SuppressWarnings("EnumOrdinal") // PhysicalType is declared in the format's order.
    ColumnChunk(RowGroup rowGroup, Column column, CompactReader in) {
        this.rowGroup = rowGroup;
        this.column = column;
        footer = rowGroup.file.bytes;
        fields = new ChunkFields(in);
        long dictionary = fields.dictionaryPageOffset;
        long data = fields.dataPageOffset;
        offset = dictionary >= Footer.MAGIC_BYTES && (dictionary < data || data == 0) ? dictionary : data;
        if (fields.physicalType != column.type().physical().ordinal()) {
            throw new CorruptFileException("the chunk has physical type " + fields.physicalType
                    + ", but the schema says " + column.type().physical());
        } else if (fields.valueCount > 0 || rowGroup.rowCount() > 0) {
            footer.checkRange("the chunk", offset, fields.compressedSize);
        }
    }

    public RowGroup rowGroup() {
        return rowGroup;
    }

    public Column column() {
        return column;
    }

    public CompressionCodec codec() {
        return CompressionCodec.of(fields.codec);
    }

    /** The encodings that the writer lists, of levels and values together. */
    public Set<Encoding> encodings() {
        return Collections.unmodifiableSet(fields.encodings);
    }

    /** How many pages use each encoding; empty if the writer does not say. */
    public List<EncodingStat> encodingStats() {
        return Collections.unmodifiableList(fields.encodingStats);
    }

    /** How many data pages the footer says there are, or 0 if it does not. */
    public int statedPageCount() {
        int count = 0;
        for (EncodingStat stat : fields.encodingStats) {
            count += stat.pageType().isData() ? stat.pageCount() : 0;
        }
        return Math.max(0, count);
    }

    /** How many levels the chunk holds: its values, nulls and empty lists. */
    public long valueCount() {
        return fields.valueCount;
    }

    /** Where the first page begins. Only that page's header tells for sure whether it is a dictionary. */
    public long offset() {
        return offset;
    }

    /** Where the writer says that the first data page begins. Some point at the dictionary instead. */
    public long dataPageOffset() {
        return Math.max(offset, fields.dataPageOffset);
    }

    /**
     * The bytes of all pages with their headers, as the writer states it. Old writers state too few, so the pages end
     * where {@link #valueCount()} is reached, at the latest at {@link FileMetadata#footerOffset()}.
     */
    public long compressedSize() {
        return fields.valueCount == 0 && rowGroup.rowCount() == 0 ? 0 : fields.compressedSize;
    }

    /** The same pages once decompressed, as the writer states it. Nothing checks this number. */
    public long uncompressedSize() {
        return Math.max(0, fields.uncompressedSize);
    }

    /** Whether the metadata proves that every data page uses the dictionary, which then holds every value. */
    public boolean isFullyDictionaryEncoded() {
        if (fields.encodingStats.isEmpty()) {
            // RLE is also an encoding of boolean values.
            return fields.encodings.contains(Encoding.PLAIN_DICTIONARY)
                    && DICTIONARY_AND_LEVELS.containsAll(fields.encodings)
                    && column.type().physical() != PhysicalType.BOOLEAN;
        }
        boolean any = false;
        for (EncodingStat stat : fields.encodingStats) {
            if (stat.pageType() != PageType.DICTIONARY_PAGE && stat.pageCount() > 0) {
                if (!stat.pageType().isData() || !stat.encoding().usesDictionary()) {
                    return false;
                }
                any = true;
            }
        }
        return any;
    }

    /**
     * Whether a DELTA_BYTE_ARRAY page may take its first prefix from the last value of the page before, as parquet-mr
     * wrote them before 1.8.0. No page of such a chunk can be skipped.
     */
    public boolean carriesPrefixAcrossPages() {
        return rowGroup.file.faults.has(Fault.LOOSE_CHUNKS) && fields.encodings.contains(Encoding.DELTA_BYTE_ARRAY);
    }

    /**
     * Whether the offset index and V2 headers are taken at their word about the rows of each page. They are if the
     * program that encoded the chunk is known to get them right, but for small chunks of programs other than Inlay.
     */
    public boolean hasReliablePageRows() {
        boolean small = fields.valueCount <= FEW_VALUES && fields.compressedSize <= FEW_BYTES;
        return !origin().faults().has(Fault.PAGE_ROWS) && !(small && foreignEncoder() != null);
    }

    /**
     * The program that encoded the pages, or null if Inlay did. It is {@link FileMetadata#createdBy()} unless Inlay
     * copied the chunk from another file, and empty if the name is unknown.
     */
    public @Nullable String foreignEncoder() {
        return origin().foreignEncoder();
    }

    /** All that the writer claims about the chunk, trusted or not. */
    public StoredChunk stored() {
        return new StoredChunk(this, fields);
    }

    /** What moves the stored values to the proleptic calendar, or null if they are in it. Bounds come moved already. */
    public @Nullable CalendarRebase rebase() {
        return rowGroup.file.rebase(column);
    }

    /** False if every value is known to read as it is stored. */
    private boolean needsRebasing() {
        CalendarRebase rebase = rebase();
        return rebase != null && rebase.mayChange(statistics(null));
    }

    /** Whether the chunk's stated bytes would mean the same in another file, under another writer's name. */
    public boolean isCopyable() {
        return !rowGroup.file.faults.has(Fault.LOOSE_CHUNKS)
                && !origin().lost()
                && !mayHaveFalseHeaders()
                && !needsRebasing()
                && fields.valueCount > 0
                && dataPageOffset() < offset + fields.compressedSize
                && codec() != CompressionCodec.UNKNOWN
                && !fields.encodings.contains(Encoding.UNKNOWN)
                && fields.encodingStats.stream()
                        .noneMatch(stat -> stat.encoding() == Encoding.UNKNOWN || stat.pageType() == PageType.UNKNOWN);
    }

    /** V2 headers count nulls and rows. Other readers rely on those counts, and a copy cannot leave them out. */
    private boolean mayHaveFalseHeaders() {
        WriterFaults faults = origin().faults();
        return fields.encodingStats.stream().anyMatch(stat -> stat.pageType() == PageType.DATA_PAGE_V2)
                && (faults.spoilsNullCounts(column, fields.hasDictionary())
                        || (faults.has(Fault.PAGE_ROWS) && column.maxRepetitionLevel() > 0));
    }

    /** What can be trusted of the chunk's statistics, parsed anew by each call. Without any, all is unknown. */
    public Statistics statistics() {
        return statistics(rebase());
    }

    private Statistics statistics(@Nullable CalendarRebase rebase) {
        StatisticsTrust trust = trust(rebase);
        try {
            return trust.ofChunk(fields.statistics(footer), fields.valueCount);
        } catch (ParquetException e) {
            throw e.at(toString());
        }
    }

    /** The bounding box and the types of a geospatial chunk's shapes, as its writer states them. Parsed by each call. */
    public GeospatialStatistics geospatialStatistics() {
        try {
            return fields.geospatialStart < 0
                    ? GeospatialStatistics.NONE
                    : GeospatialStatistics.parse(footer.at(fields.geospatialStart));
        } catch (ParquetException e) {
            throw e.at(toString());
        }
    }

    /** Where the offset index lies, or null if there is none. */
    public @Nullable ByteRange offsetIndexRange() {
        return indexRange("the offset index", fields.offsetIndexOffset, fields.offsetIndexLength);
    }

    /** Where the column index lies, or null if there is none. */
    public @Nullable ByteRange columnIndexRange() {
        return indexRange("the column index", fields.columnIndexOffset, fields.columnIndexLength);
    }

    /** Where the bloom filter lies, or null if there is none. The length is 0 if the writer did not state it. */
    public @Nullable ByteRange bloomFilterRange() {
        return fields.bloomFilterOffset <= 0
                ? null
                : range("the bloom filter", fields.bloomFilterOffset, Math.max(0, fields.bloomFilterLength));
    }

    /**
     * The offset index, or null if there is none that can be trusted. It must agree with the footer, and with the headers
     * of all pages, or of a few if the chunk {@link #hasReliablePageRows()}. Headers do not tell the rows of a repeated
     * column, and are not read where requests are slow: there only a reliable index is returned.
     */
    public @Nullable OffsetIndex readOffsetIndex(InputFile file) throws IOException {
        ByteRange range = offsetIndexRange();
        OffsetIndex index = range == null ? null : parseOffsetIndex(read(file, range), 0);
        if (index == null) {
            return null;
        } else if (column.maxRepetitionLevel() > 0 || file.requestCostInBytes() > 0) {
            return hasReliablePageRows() ? index : null;
        }
        try {
            return index.agreesWith(new PageHeaders(file, footer.offset), this) ? index : null;
        } catch (CorruptFileException e) {
            return null; // Either the index or the page is wrong, and reading the pages in order will tell which.
        }
    }

    /**
     * The offset index in the bytes of {@link #offsetIndexRange()} at {@code start} of an array, or null if it disagrees
     * with the footer. Unlike {@link #readOffsetIndex}, this cannot hold it against the pages.
     */
    public @Nullable OffsetIndex parseOffsetIndex(byte[] bytes, int start) {
        OffsetIndex index = parseStoredOffsetIndex(bytes, start);
        return index != null && index.fits(this) ? index : null;
    }

    @Nullable
    OffsetIndex parseStoredOffsetIndex(byte[] bytes, int start) {
        try {
            return OffsetIndex.parse(new CompactReader(bytes, start, start + fields.offsetIndexLength), this);
        } catch (ParquetException e) {
            throw e.at(this + ", offset index at " + fields.offsetIndexOffset);
        }
    }

    /** The column index, or null if there is none that can be trusted. This reads the offset index too. */
    public @Nullable ColumnIndex readColumnIndex(InputFile file) throws IOException {
        OffsetIndex pages = columnIndexRange() == null ? null : readOffsetIndex(file);
        return pages == null ? null : readColumnIndex(file, pages);
    }

    /** The column index, or null if there is none that can be trusted, given this chunk's offset index. */
    public @Nullable ColumnIndex readColumnIndex(InputFile file, OffsetIndex pages) throws IOException {
        ByteRange range = columnIndexRange();
        return range == null ? null : parseColumnIndex(read(file, range), 0, pages);
    }

    /** As {@link #readColumnIndex}, from the bytes of {@link #columnIndexRange()}, which it keeps, in an array. */
    public @Nullable ColumnIndex parseColumnIndex(byte[] bytes, int start, OffsetIndex pages) {
        StatisticsTrust trust = trust(rebase());
        try {
            return ColumnIndex.parse(bytes, start, fields.columnIndexLength, column, pages, trust);
        } catch (ParquetException e) {
            throw e.at(this + ", column index at " + fields.columnIndexOffset);
        }
    }

    /** The whole bloom filter, or null if there is none of a kind that Inlay knows, or its values need rebasing. */
    public @Nullable BloomFilter readBloomFilter(InputFile file) throws IOException {
        StoredBloomFilter stored = openBloomFilter(file, true);
        return stored == null ? null : stored.readAll();
    }

    /**
     * False only if the chunk has a bloom filter and it rules out every one of these {@link BloomFilter#hash(long)
     * hashes}. Where it is cheaper, this reads 32 bytes for each hash instead of the whole filter.
     */
    public boolean mightContainAny(InputFile file, long... hashes) throws IOException {
        StoredBloomFilter stored = openBloomFilter(file, file.requestCostInBytes() > 0);
        return stored == null || stored.mightContainAny(hashes);
    }

    /** The file, the row group and the column. */
    @Override
    public String toString() {
        return rowGroup.place(column);
    }

    private ChunkOrigin origin() {
        ChunkOrigin known = origin;
        if (known == null) {
            try {
                known = ChunkOrigin.of(rowGroup.file, fields);
            } catch (ParquetException e) {
                throw e.at(toString());
            }
            origin = known;
        }
        return known;
    }

    private StatisticsTrust trust(@Nullable CalendarRebase rebase) {
        return rowGroup.file.trust(column, origin().faults(), fields.hasDictionary(), rebase);
    }

    private @Nullable StoredBloomFilter openBloomFilter(InputFile file, boolean whole) throws IOException {
        ByteRange range = bloomFilterRange();
        try {
            return range == null || needsRebasing() ? null : StoredBloomFilter.open(file, range, footer.offset, whole);
        } catch (ParquetException e) {
            throw e.at(this + ", bloom filter at " + fields.bloomFilterOffset);
        }
    }

    private @Nullable ByteRange indexRange(String what, long from, int length) {
        ByteRange range = from <= 0 || length == 0 ? null : range(what, from, length);
        if (range != null && length > footer.maxBytes) {
            throw FooterBytes.tooLarge(what, length, footer.maxBytes).at(toString());
        }
        return range;
    }

    private ByteRange range(String what, long from, int length) {
        try {
            footer.checkRange(what, from, length);
        } catch (ParquetException e) {
            throw e.at(toString());
        }
        return new ByteRange(from, length);
    }

    static byte[] read(InputFile file, ByteRange range) throws IOException {
        byte[] bytes = new byte[range.length()];
        file.read(range.offset(), bytes, 0, bytes.length);
        return bytes;
    }
}
