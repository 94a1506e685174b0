package dev.inlay.writer.column;

import dev.inlay.MemoryBudget;
import dev.inlay.codec.Codecs;
import dev.inlay.codec.Compression;
import dev.inlay.encoding.encode.ByteSink;
import dev.inlay.format.page.PageHeader;
import dev.inlay.format.page.PageWriter;
import dev.inlay.format.write.FileLayout;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.PageType;
import dev.inlay.metadata.Statistics;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A page's body, compressed or not: which it must be is known only once the whole chunk is. */
final class EncodedPage {
    private static final byte[] NO_BYTES = {};
    private static final int[] NO_IDS = {};
    private static final long[] NO_HASHES = {};

    final PageType type;
    final int rows;
    final int levels;
    final int values;

    Encoding encoding;

    /** Those of a data page, once it is encoded. */
    @Nullable
    Statistics statistics;

    /** Null unless the column is geospatial. */
    @Nullable
    GeospatialCollector shapes;

    /** Hashes for the chunk's bloom filter, if it has one. */
    long[] hashes = NO_HASHES;

    /** The levels of a V2 page, which are never compressed. */
    int repetitionBytes;

    int definitionBytes;

    private final Booking booking;
    private byte[] sourceLevels = NO_BYTES;
    private int[] sourceIds = NO_IDS;
    private PageWriter.@Nullable Frame frame;
    private byte[] bytes = NO_BYTES;
    private int size;
    private int rawSize;
    private int triedSize = -1;
    private int estimatedSize = -1;
    private boolean compressed;

    EncodedPage(PageType type, Encoding encoding, int rows, int levels, int values, MemoryBudget.Account account) {
        this.type = type;
        this.encoding = encoding;
        this.rows = rows;
        this.levels = levels;
        this.values = values;
        this.booking = new Booking(account, "An encoded page");
    }

    /** Whether compression saves the 2% that make it worth a reader's time. */
    static boolean pays(double compressedSize, double rawSize) {
        return compressedSize <= rawSize * 0.98;
    }

    /** Keeps what {@link #encodeAnew} needs. */
    void keepSource(byte[] encodedLevels, int[] ids) {
        sourceLevels = encodedLevels;
        sourceIds = ids;
    }

    /** No fewer than the bytes that the kept levels take in the page. */
    int levelsAtMost() {
        return sourceLevels.length;
    }

    /** Replaces the page's ids by the values that they stand for. */
    void encodeAnew(PageValues entries, Encoding without, EncodingBuffers scratch, Compression compression) {
        ByteSink body = scratch.body(sourceLevels.length);
        body.put(sourceLevels, 0, sourceLevels.length);
        entries.select(sourceIds).encode(without, values, body);
        encoding = without;
        triedSize = -1;
        keepSource(NO_BYTES, NO_IDS);
        store(scratch, compression);
    }

    /** Takes the scratch's body: compressed if that pays, else as it is. */
    void store(EncodingBuffers scratch, Compression compression) {
        rawSize = scratch.body.size();
        if (canCompress(compression)) {
            triedSize = scratch.compress(compression, scratch.body.array(), levelBytes(), rawSize);
        }
        compressed = wasTried() && pays(triedSize, rawSize);
        scratch.releaseIfLarge(compressed ? scratch.body : scratch.compressed);
        keep(scratch, compressed ? scratch.compressed : scratch.body);
    }

    /** Brings the page to the form that its chunk takes, and frames it. */
    void finish(EncodingBuffers scratch, Compression compression, boolean chunkCompressed, PageWriter writer) {
        int kept = levelBytes();
        if (chunkCompressed && !compressed && canCompress(compression)) {
            scratch.compress(compression, bytes, kept, size);
            keep(scratch, scratch.compressed);
            compressed = true;
        } else if (compressed && !chunkCompressed) {
            ByteSink body = scratch.body(rawSize);
            body.put(bytes, 0, kept);
            Codecs.decompress(compression.codec(), bytes, kept, size - kept, body.array(), kept, rawSize - kept);
            body.setSize(rawSize);
            keep(scratch, body);
            compressed = false;
        }
        PageHeader fields = switch (type) {
            case DATA_PAGE -> PageHeader.dataV1(rawSize, size, levels, encoding);
            case DATA_PAGE_V2 ->
                PageHeader.dataV2(
                        rawSize,
                        size,
                        levels,
                        encoding,
                        levels - values,
                        rows,
                        repetitionBytes,
                        definitionBytes,
                        compressed);
            default -> PageHeader.dictionary(rawSize, size, values);
        };
        frame = writer.frame(fields, bytes);
    }

    /** A V2 page without values says that it is not compressed, as readers disagree on how nothing compresses. */
    private boolean canCompress(Compression compression) {
        return !compression.equals(Compression.NONE) && (type != PageType.DATA_PAGE_V2 || rawSize > levelBytes());
    }

    private void keep(EncodingBuffers scratch, ByteSink sink) {
        size = sink.size();
        bytes = scratch.take(sink);
        booking.set(bytes.length + 8L * hashes.length + 4L * sourceIds.length + sourceLevels.length);
    }

    private int levelBytes() {
        return repetitionBytes + definitionBytes;
    }

    boolean wasTried() {
        return triedSize >= 0;
    }

    int triedSize() {
        return triedSize;
    }

    int rawSize() {
        return rawSize;
    }

    int size() {
        return size;
    }

    /** The size that the page is likely to have in the end, even if it has not been tried. This changes no choice. */
    int estimatedSize(EncodingBuffers scratch, Compression compression) {
        if (estimatedSize < 0) {
            estimatedSize = wasTried() || !canCompress(compression)
                    ? size
                    : Math.min(size, scratch.compress(compression, bytes, levelBytes(), size));
        }
        return estimatedSize;
    }

    int headerSize() {
        return frame == null ? 0 : frame.header().length;
    }

    /** Writes the page and gives up its memory. */
    void writeTo(FileLayout file) throws IOException {
        file.write(Objects.requireNonNull(frame));
        release();
    }

    void release() {
        keepSource(NO_BYTES, NO_IDS);
        frame = null;
        bytes = NO_BYTES;
        hashes = NO_HASHES;
        booking.set(0);
    }
}
