package dev.inlay.writer.column;

import dev.inlay.MemoryBudget;
import dev.inlay.format.BloomFilter;
import dev.inlay.format.write.PageIndexWriter;
import dev.inlay.format.write.WrittenChunk;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.EncodingStat;
import dev.inlay.metadata.GeospatialStatistics;
import dev.inlay.metadata.PageType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ValueOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column chunk that has all its data pages. As a task it adds the dictionary page and settles the compression. */
public final class EncodedChunk implements Pipeline.Task {
    /** The longest bounds of text and bytes, in the footer and in the column index. */
    private static final int CHUNK_BOUND_BYTES = 256;

    private static final int PAGE_BOUND_BYTES = 64;

    private final ColumnSettings settings;
    private final List<EncodedPage> pages;
    private final ChunkDictionary dictionary;
    private final Booking booking;

    private boolean undoesDictionary;
    private boolean compressed;
    private byte @Nullable [] bloomFilter;

    EncodedChunk(
            ColumnSettings settings,
            MemoryBudget.Account account,
            List<EncodedPage> pages,
            ChunkDictionary dictionary) {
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
    public static void await(List<EncodedChunk> chunks, Pipeline pipeline) throws IOException {
        pipeline.drain();
        for (EncodedChunk chunk : chunks) {
            chunk.undoDictionary(pipeline);
        }
        pipeline.drain();
        for (EncodedChunk chunk : chunks) {
            if (chunk.undoesDictionary) {
                pipeline.submit(chunk.size(), chunk::finishPages);
            }
        }
        pipeline.drain();
    }

    private void undoDictionary(Pipeline pipeline) throws IOException {
        for (EncodedPage page : pages) {
            if (undoesDictionary && page.encoding.usesDictionary()) {
                pipeline.submit((long) Long.BYTES * page.values, scratch -> dictionary.undo(page, scratch));
            }
        }
    }

    private void finishPages(EncodingBuffers scratch) {
        dictionary.release();
        compressed = compressionPays();
        for (EncodedPage page : pages) {
            page.finish(scratch, settings.compression(), compressed);
        }
        if (settings.falsePositives() > 0) {
            bloomFilter = buildBloomFilter();
        }
    }

    /** A page that was not tried is taken to compress like the last that was. */
    private boolean compressionPays() {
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

    private byte[] buildBloomFilter() {
        long distinct = estimateDistinct();
        booking.set(2L * BloomFilter.sizeFor(distinct, settings.falsePositives()));
        BloomFilter filter = BloomFilter.create(distinct, settings.falsePositives());
        for (EncodedPage page : pages) {
            for (long hash : page.hashes) {
                filter.insert(hash);
            }
        }
        return filter.toBytes();
    }

    /** Linear counting: the share of bits that no hash hits tells how many different ones there are. */
    private long estimateDistinct() {
        long total = 0;
        for (EncodedPage page : pages) {
            total += page.hashes.length;
        }
        if (total == dictionary.size() || total > 1 << 28) {
            return total;
        }
        int bits = Integer.highestOneBit((int) total) * 4;
        long[] hit = new long[Bitmaps.words(bits)];
        for (EncodedPage page : pages) {
            for (long hash : page.hashes) {
                Bitmaps.set(hit, (int) hash & (bits - 1));
            }
        }
        double estimate = -bits * StrictMath.log1p(-(double) Bitmaps.count(hit, 0, bits) / bits);
        return Math.min(total, (long) (estimate + 2 * Math.sqrt(estimate)));
    }

    /** The bytes of the pages and the bloom filter. */
    long size() {
        long size = bloomFilter == null ? 0 : bloomFilter.length;
        for (EncodedPage page : pages) {
            size += (long) page.headerSize() + page.size();
        }
        return size;
    }

    /** Writes the pages and gives up their memory. */
    FileLayout.Chunk writeTo(FileLayout file) throws IOException {
        PrimitiveType type = settings.column().type();
        long offset = file.position();
        long dataOffset = offset;
        PageIndexWriter index = new PageIndexWriter();
        Bounds bounds = Bounds.NONE;
        long rows = 0;
        long levels = 0;
        long nulls = 0;
        long rawSize = 0;
        for (EncodedPage page : pages) {
            long start = file.position();
            page.writeTo(file);
            rawSize += (long) page.headerSize() + page.rawSize();
            if (page.type == PageType.DICTIONARY_PAGE) {
                dataOffset = file.position();
                continue;
            }
            int pageNulls = page.levels - page.values;
            index.addPage(
                    start - offset,
                    page.headerSize() + page.size(),
                    rows,
                    page.bounds.toStatistics(type, pageNulls, page.values, PAGE_BOUND_BYTES));
            bounds = bounds.merge(page.bounds, ValueOrder.of(type));
            rows += page.rows;
            levels += page.levels;
            nulls += pageNulls;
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
                bounds.toStatistics(type, nulls, levels - nulls, CHUNK_BOUND_BYTES),
                geospatialStatistics(),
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
