package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.MemoryBudget;
import dev.inlay.ParquetException;
import dev.inlay.encoding.decode.ArrayType;
import dev.inlay.encoding.decode.Buffer;
import dev.inlay.encoding.decode.Decoder;
import dev.inlay.encoding.decode.Decoders;
import dev.inlay.format.ChunkIndexes;
import dev.inlay.format.ColumnIndex;
import dev.inlay.format.OffsetIndex;
import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.format.page.LoadedRange;
import dev.inlay.format.page.PageReader;
import dev.inlay.metadata.ByteRange;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.Encoding;
import dev.inlay.schema.PhysicalType;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one column chunk, for all the threads that read it. Each thing is read when first asked for, and once:
 * the indexes, the directory, the dictionary, and a page whose rows fall to more than one reader.
 */
public final class ChunkPages {
    /** A chunk this small is read in one piece, unless an index could spare some of its pages. */
    public static final int SMALL = 16 << 10;

    private static final int SMALL_TOGETHER = 64 << 10;

    // About what a parsed chunk takes besides its arrays, and what each page takes in its indexes.
    private static final int OBJECT_BYTES = 640;
    private static final long OFFSET_INDEX_BYTES_PER_PAGE = 20;
    private static final long COLUMN_INDEX_BYTES_PER_PAGE = 33;

    private final ThriftColumnChunk chunk;
    private final MemoryBudget.Account memory;
    private final Map<Integer, SharedPage> shared = new HashMap<>(0);

    // Guarded by this, and never changed once the directory is set.
    private PageLoader loader;
    private boolean preloaded;
    private boolean indexRead;
    private @Nullable OffsetIndex index;
    private volatile @Nullable PageDirectory directory;

    // Set under the same lock, each once.
    private boolean columnIndexRead;
    private @Nullable ColumnIndex columnIndex;
    private volatile @Nullable Dictionary<?> dictionary;

    /** The memory of the indexes, the directory and the dictionary. */
    private long parsedBytes;

    private static final class SharedPage {
        @Nullable
        Page page;
    }

    /** The caller closes {@code memory} when the last reader is done. */
    public ChunkPages(ColumnChunk chunk, PageLoader loader, MemoryBudget.Account memory) {
        this.chunk = ThriftColumnChunk.of(chunk);
        this.loader = loader;
        this.memory = memory;
    }

    /** Takes over what an earlier scan has read of the same chunk. This comes before any other call. */
    public synchronized void startFrom(ParsedChunk parsed) {
        indexRead = parsed.offsetIndexRead();
        index = parsed.offsetIndex();
        columnIndexRead = parsed.columnIndexRead();
        columnIndex = parsed.columnIndex();
        directory = parsed.directory();
        dictionary = parsed.dictionary() == null ? null : parsed.dictionary().untested(memory);
        parsedBytes = parsed.bytes() - OBJECT_BYTES;
        memory.reserve(parsedBytes, "A chunk's indexes and dictionary"); // Its keeper may drop it meanwhile.
    }

    /** What later scans can start from, or null if nothing has been read. */
    public synchronized @Nullable ParsedChunk parsed() {
        Dictionary<?> entries = dictionary;
        return parsedBytes == 0
                ? null
                : new ParsedChunk(
                        indexRead,
                        index,
                        columnIndexRead,
                        columnIndex,
                        directory,
                        entries == null ? null : entries.untested(null),
                        OBJECT_BYTES + parsedBytes);
    }

    /**
     * Reads chunks of one row group in one piece, if they are small and lie side by side. All their pages must be wanted,
     * and no other thread may have them yet.
     */
    public static void readTogether(List<ChunkPages> chunks) throws IOException {
        long bytes = 0;
        for (ChunkPages pages : chunks) {
            if (pages.directory != null
                    || pages.chunk.offset() != chunks.get(0).chunk.offset() + bytes
                    || pages.chunk.compressedSize() > SMALL_TOGETHER - bytes) {
                return;
            }
            bytes += pages.chunk.compressedSize();
        }
        if (chunks.size() > 1) {
            preload(chunks);
        }
    }

    private static void preload(List<ChunkPages> adjacent) throws IOException {
        ChunkPages first = adjacent.get(0);
        ColumnChunk last = adjacent.get(adjacent.size() - 1).chunk;
        int length = (int) (last.offset() + last.compressedSize() - first.chunk.offset());
        first.memory.reserve(length, "A column chunk");
        PageLoader loaded =
                first.loader.withInput(LoadedRange.read(first.loader.input(), first.chunk.offset(), length));
        for (ChunkPages pages : adjacent) {
            pages.loader = loaded;
            pages.preloaded = true;
        }
    }

    public ThriftColumnChunk metadata() {
        return chunk;
    }

    /** Null also if the index is damaged or wrong, since the pages can be found without it. */
    public synchronized @Nullable OffsetIndex offsetIndex() throws IOException {
        if (!indexRead) {
            try {
                index = ChunkIndexes.of(chunk, loader.input()).readOffsetIndex();
            } catch (CorruptFileException e) {
                index = null;
            }
            indexRead = true;
            parsedBytes += OFFSET_INDEX_BYTES_PER_PAGE * (index == null ? 1 : index.pageCount());
        }
        return index;
    }

    /** Null also for a single page, whose index would only repeat the chunk's bounds if those are trusted. */
    public synchronized @Nullable ColumnIndex columnIndex() throws IOException {
        ByteRange range = columnIndexRead ? null : chunk.columnIndexRange();
        if (range != null
                && (chunk.statedPageCount() != 1 || !chunk.statistics().hasBounds())) {
            OffsetIndex pages = offsetIndex();
            if (pages != null) {
                columnIndex = ChunkIndexes.of(chunk, loader.input()).readColumnIndex(pages);
                parsedBytes += range.length() + COLUMN_INDEX_BYTES_PER_PAGE * pages.pageCount();
            }
        }
        columnIndexRead = true;
        return columnIndex;
    }

    public PageDirectory directory() throws IOException {
        PageDirectory known = directory;
        return known != null ? known : findPages();
    }

    private synchronized PageDirectory findPages() throws IOException {
        PageDirectory pages = directory;
        if (pages == null) {
            OffsetIndex offsets = chunk.statedPageCount() == 1 ? null : offsetIndex();
            if (offsets == null && chunk.compressedSize() <= SMALL && !preloaded) {
                preload(List.of(this));
            }
            try {
                pages = new PageDirectory(chunk, offsets, loader, memory);
            } catch (ParquetException e) {
                throw e.at("column " + chunk.column());
            }
            directory = pages;
            parsedBytes += pages.byteCount();
        }
        return pages;
    }

    /** Whether a reader may start at any page. */
    public boolean isSeekable() throws IOException {
        return !chunk.carriesPrefixAcrossPages() && directory().knowsRows();
    }

    public boolean hasLoadedDictionary() {
        return dictionary != null;
    }

    /** The dictionary, or null if the chunk has none. */
    public @Nullable Dictionary<?> dictionary() throws IOException {
        Dictionary<?> known = dictionary;
        return known != null ? known : loadDictionary();
    }

    private synchronized @Nullable Dictionary<?> loadDictionary() throws IOException {
        PageDirectory pages = directory();
        if (dictionary == null && pages.dictionarySize() > 0) {
            try {
                Page page = loader.load(chunk, PageReader.DICTIONARY, pages.dictionaryOffset(), pages.dictionarySize());
                MemoryBudget.Account own = memory.part();
                dictionary = decodeDictionary(
                        page, Decoders.of(chunk.column().type(), false, own).rebasedBy(chunk.rebase()));
                parsedBytes += own.held();
            } catch (ParquetException e) {
                throw e.at("dictionary at offset " + pages.dictionaryOffset());
            }
        }
        return dictionary;
    }

    private <A> Dictionary<A> decodeDictionary(Page page, Decoders<A> decoders) {
        int size = page.header.valueCount();
        PhysicalType physical = decoders.type().physical();
        long leastBits = physical == PhysicalType.BOOLEAN
                ? 1
                : physical == PhysicalType.BYTE_ARRAY
                        ? 32
                        : 8L * decoders.type().byteWidth();
        if (size > 8L * (page.end - page.start) / leastBits) {
            throw new CorruptFileException(size + " entries cannot fit its " + (page.end - page.start) + " bytes");
        }
        Encoding encoding = page.header.encoding();
        Decoder<A> decoder = decoders.create(encoding.usesDictionary() ? Encoding.PLAIN : encoding);
        A values = new Buffer<>(decoders.arrayType(), decoders.memory())
                .reserve(decoders.arrayType() == ArrayType.BINARIES ? size + 1L : size);
        decoder.open(page.data, page.start, page.end);
        decoder.read(values, 0, size);
        if (decoders.arrayType() == ArrayType.BINARIES) {
            // The entries point into it for as long as any batch lives.
            loader.pool().handOver(page.data, decoders.memory());
        } else {
            page.release();
        }
        return new Dictionary<>(values, size, memory);
    }

    /**
     * A data page, for a reader of the rows from {@code start} up to {@code end}, who must release it. It may not be whole
     * if that reader wants only the first {@code share} of its rows.
     */
    Page page(int page, long start, long end, double share) throws IOException {
        PageDirectory pages = directory();
        if (!pages.knowsRows() || (pages.firstRow(page) >= start && pages.firstRow(page + 1) <= end)) {
            return loader.load(chunk, pages.ordinal(page), pages.offset(page), pages.size(page), share);
        }
        SharedPage slot;
        synchronized (shared) {
            slot = shared.computeIfAbsent(page, key -> new SharedPage());
        }
        synchronized (slot) {
            if (slot.page == null) {
                slot.page = loader.load(chunk, pages.ordinal(page), pages.offset(page), pages.size(page));
            }
            return slot.page.retain();
        }
    }

    /** All of a page of which only the start was loaded, and so no other reader has it. */
    Page wholePage(int page) throws IOException {
        return page(page, 0, Long.MAX_VALUE, 1);
    }

    /** Lets go of the shared pages that no reader is left for; {@code readers} maps each one's first row to its end. */
    public void evict(NavigableMap<Long, Long> readers) {
        PageDirectory pages = directory;
        synchronized (shared) {
            if (pages != null && !shared.isEmpty()) {
                shared.entrySet().removeIf(entry -> {
                    Map.Entry<Long, Long> last = readers.lowerEntry(pages.firstRow(entry.getKey() + 1));
                    boolean spent = last == null || last.getValue() <= pages.firstRow(entry.getKey());
                    Page page = entry.getValue().page;
                    if (spent && page != null) {
                        page.release();
                    }
                    return spent;
                });
            }
        }
    }
}
