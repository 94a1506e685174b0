package dev.inlay.writer.column;

import dev.inlay.MemoryBudget;
import dev.inlay.format.page.PageWriter;
import dev.inlay.format.write.FileLayout;
import dev.inlay.format.write.PageIndexWriter;
import dev.inlay.format.write.WrittenChunk;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.EncodingStat;
import dev.inlay.metadata.GeospatialStatistics;
import dev.inlay.metadata.PageType;
import dev.inlay.metadata.Statistics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column chunk that has all its data pages. As a task it adds the dictionary page and settles the compression. */
public final class EncodedChunk implements EncodingQueue.Task {
    /** The longest bounds of text and bytes, in the footer and in the column index. */
    private static final int CHUNK_BOUND_BYTES = 256;

    private static final int PAGE_BOUND_BYTES = 64;

    private final ColumnSettings settings;
    private final List<EncodedPage> pages;
    private final ChunkDictionary dictionary;
    private final Booking booking;
    private final PageWriter writer;

    private boolean undoesDictionary;
    private boolean compressed;
    private byte @Nullable [] bloomFilter;

    EncodedChunk(
            int rowGroup,
            ColumnSettings settings,
            MemoryBudget.Account account,
            List<EncodedPage> pages,
            ChunkDictionary dictionary) {
        this.writer = new PageWriter(rowGroup, settings.column());
        this.settings = settings;
        this.pages = pages;
        this.dictionary = dictionary;
        this.booking = new Booking(account, "A bloom filter");
    }

    @Override
    public void run(EncodingBuffers scratch) {
        undoesDictionary = !dictionary.finish(pages, scratch);
        if (!undoesDictionary) {
            finishPages(scratch);
        }
    }

    /** Waits for chunks that were submitted. Pages that lose their dictionary are encoded anew by all threads. */
    public static void await(List<EncodedChunk> chunks, EncodingQueue queue) throws IOException {
        queue.drain();
        for (EncodedChunk chunk : chunks) {
            chunk.undoDictionary(queue);
        }
        queue.drain();
        for (EncodedChunk chunk : chunks) {
            if (chunk.undoesDictionary) {
                queue.submit(chunk.size(), chunk::finishPages);
            }
        }
        queue.drain();
    }

    private void undoDictionary(EncodingQueue queue) throws IOException {
        for (EncodedPage page : pages) {
            if (undoesDictionary && page.encoding.usesDictionary()) {
                queue.submit((long) Long.BYTES * page.values, scratch -> dictionary.undo(page, scratch));
            }
        }
    }

    private void finishPages(EncodingBuffers scratch) {
        dictionary.release();
        compressed = compressionPays(pages);
        for (EncodedPage page : pages) {
            page.finish(scratch, settings.compression(), compressed, writer);
        }
        if (settings.falsePositives() > 0) {
            bloomFilter = BloomCollector.build(pages, dictionary.size(), settings.falsePositives(), booking);
        }
    }

    /** A page that was not tried is taken to compress like the last that was. */
    static boolean compressionPays(List<EncodedPage> pages) {
        long rawSize = 0;
        double compressedSize = 0;
        double ratio = 1;
        for (EncodedPage page : pages) {
            if (page.wasTried()) {
                ratio = (double) page.triedSize() / Math.max(1, page.rawSize());
            }
            rawSize += page.rawSize();
            compressedSize += page.wasTried() ? page.triedSize() : page.rawSize() * ratio;
        }
        return rawSize > 0 && EncodedPage.pays(compressedSize, (double) rawSize);
    }

    /** The bytes of the chunks' pages and bloom filters. */
    public static long size(List<EncodedChunk> chunks) {
        long size = 0;
        for (EncodedChunk chunk : chunks) {
            size += chunk.size();
        }
        return size;
    }

    private long size() {
        long size = bloomFilter == null ? 0 : bloomFilter.length;
        for (EncodedPage page : pages) {
            size += (long) page.headerSize() + page.size();
        }
        return size;
    }

    /** Writes the chunks' pages and gives up their memory. */
    public static List<FileLayout.Chunk> write(List<EncodedChunk> chunks, FileLayout file) throws IOException {
        List<FileLayout.Chunk> written = new ArrayList<>(chunks.size());
        for (EncodedChunk chunk : chunks) {
            written.add(chunk.writeTo(file));
        }
        return written;
    }

    private FileLayout.Chunk writeTo(FileLayout file) throws IOException {
        long offset = file.position();
        long dataOffset = offset;
        PageIndexWriter index = new PageIndexWriter();
        Statistics whole = Statistics.empty(settings.column().type());
        long rows = 0;
        long levels = 0;
        long rawSize = 0;
        for (EncodedPage page : pages) {
            long start = file.position();
            rawSize += (long) page.headerSize() + page.rawSize();
            page.writeTo(file);
            if (page.type == PageType.DICTIONARY_PAGE) {
                dataOffset = file.position();
                continue;
            }
            Statistics own = Objects.requireNonNull(page.statistics);
            index.addPage(start - offset, (int) (file.position() - start), rows, Bounds.shorten(own, PAGE_BOUND_BYTES));
            whole = whole.merge(own);
            rows += page.rows;
            levels += page.levels;
        }
        booking.set(0);
        WrittenChunk written = new WrittenChunk(
                compressed ? settings.compression().codec() : CompressionCodec.UNCOMPRESSED,
                encodings(),
                encodingStats(),
                levels,
                offset,
                dataOffset,
                file.position() - offset,
                rawSize,
                Bounds.shorten(whole, CHUNK_BOUND_BYTES),
                geospatialStatistics(),
                null,
                null,
                null,
                null);
        return new FileLayout.Chunk(written, bloomFilter, index);
    }

    private GeospatialStatistics geospatialStatistics() {
        GeospatialCollector shapes =
                GeospatialCollector.of(settings.column().type().logical());
        if (shapes == null) {
            return GeospatialStatistics.NONE;
        }
        for (EncodedPage page : pages) {
            if (page.shapes != null) {
                shapes.add(page.shapes);
            }
        }
        return shapes.toStatistics();
    }

    private Set<Encoding> encodings() {
        Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
        if (settings.column().maxDefinitionLevel() > 0) {
            encodings.add(Encoding.RLE);
        }
        for (EncodedPage page : pages) {
            encodings.add(page.encoding);
        }
        return encodings;
    }

    /** A chunk never returns to an encoding that it has left, so equal pages are neighbours. */
    private List<EncodingStat> encodingStats() {
        List<EncodingStat> stats = new ArrayList<>(2);
        int first = 0;
        for (int i = 1; i <= pages.size(); i++) {
            EncodedPage page = pages.get(first);
            if (i == pages.size() || pages.get(i).type != page.type || pages.get(i).encoding != page.encoding) {
                stats.add(new EncodingStat(page.type, page.encoding, i - first));
                first = i;
            }
        }
        return stats;
    }
}
