package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.encoding.decode.Decoder;
import dev.inlay.encoding.decode.Decoders;
import dev.inlay.encoding.decode.HybridDecoder;
import dev.inlay.encoding.decode.ScratchBuffers;
import dev.inlay.format.page.PageHeader;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.PageType;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The decoders of the data page that a reader is in: its two kinds of levels, and its values or dictionary ids. */
final class PageCursor<A> {
    final HybridDecoder repetitions = new HybridDecoder("repetition level");
    final HybridDecoder definitions = new HybridDecoder("definition level");

    private final ChunkPages chunk;
    private final FieldLevels leaf;
    private final Decoders<A> decoders;
    private final HybridDecoder ids = new HybridDecoder("dictionary id");
    private @Nullable Decoder<A> values;
    private @Nullable Encoding valueEncoding;
    private @Nullable Page page;
    private int valuesStart;
    private boolean valuesOpen;

    /** Set while the page holds ids. */
    private @Nullable Dictionary<A> dictionary;

    /** The start of the page, if only that was loaded at first. The levels are read from it to the end. */
    private @Nullable Page start;

    // While the page is not whole: its index in the chunk, how many values it has, and how many of them are used.
    private int index;
    private int valuesLoaded;
    private int valuesUsed;

    PageCursor(ChunkPages chunk, FieldLevels leaf, Decoders<A> decoders) {
        this.chunk = chunk;
        this.leaf = leaf;
        this.decoders = decoders;
    }

    /** Takes over the chunk's page with this index, and returns how many levels it has. */
    int open(int pageIndex, Page next) throws IOException {
        page = next;
        if (!next.whole) {
            index = pageIndex;
            valuesUsed = 0;
            valuesLoaded = PageStart.values(next, chunk.metadata().column());
            if (valuesLoaded == 0) {
                release();
                return open(pageIndex, chunk.wholePage(pageIndex));
            }
        }
        valuesOpen = false;
        PageHeader header = next.header;
        if (header.type() == PageType.DATA_PAGE_V2) {
            int middle = next.start + header.repetitionBytes();
            valuesStart = middle + header.definitionBytes();
            openV2(repetitions, leaf.repetition(), next.data, next.start, middle);
            openV2(definitions, leaf.present(), next.data, middle, valuesStart);
        } else if (header.type() == PageType.DATA_PAGE) {
            int middle = openV1(repetitions, leaf.repetition(), header.repetitionEncoding(), next, next.start);
            valuesStart = openV1(definitions, leaf.present(), header.definitionEncoding(), next, middle);
        } else {
            throw new CorruptFileException("A " + header.type() + " stands where a data page should");
        }
        return header.valueCount();
    }

    private static void openV2(HybridDecoder levels, int max, byte[] data, int start, int end) {
        levels.open(data, start, end, HybridDecoder.widthFor(max), max + 1);
    }

    private static int openV1(HybridDecoder levels, int max, Encoding encoding, Page page, int start) {
        if (max == 0) {
            return start;
        }
        return switch (encoding) {
            case RLE -> levels.openWithLength(page.data, start, page.end, max);
            case BIT_PACKED -> levels.openBitPacked(page.data, start, page.end, max, page.header.valueCount());
            default -> throw new CorruptFileException("Levels cannot be encoded as " + encoding);
        };
    }

    /** Adds the next {@code count} values to {@code out}, or those at {@code positions}. */
    void readValues(int @Nullable [] positions, int count, LeafBuffer<A> out, ScratchBuffers scratch)
            throws IOException {
        if (count > 0) {
            expectValues(positions == null ? count : positions[count - 1] + 1);
            if (dictionary != null) {
                out.addIds(dictionary, ids, positions, count, scratch);
            } else {
                out.addValues(Objects.requireNonNull(page), Objects.requireNonNull(values), positions, count, scratch);
            }
        }
    }

    /** Whether {@code out} should take nothing more from this page. */
    boolean fills(LeafBuffer<A> out) {
        return out.isFullBefore(page);
    }

    /** How many of the next {@code count} entries to add to {@code out} before asking whether it is full; at least one. */
    int step(int count, LeafBuffer<A> out) throws IOException {
        // Only shared prefixes make values take much more than their page does.
        if (count == 0 || Objects.requireNonNull(page).header.encoding() != Encoding.DELTA_BYTE_ARRAY) {
            return count;
        }
        openValues();
        return Objects.requireNonNull(values).valuesWithin(count, out.limit.room());
    }

    void skipValues(int count) throws IOException {
        if (count > 0) {
            expectValues(count);
            (dictionary != null ? ids : Objects.requireNonNull(values)).skip(count);
        }
    }

    /** Readies the next {@code count} values, and loads the rest of the page if they lie past what there is of it. */
    private void expectValues(int count) throws IOException {
        openValues();
        Page current = Objects.requireNonNull(page);
        if (current.whole) {
            return;
        } else if (count <= valuesLoaded - valuesUsed) {
            valuesUsed += count;
            return;
        }
        Page whole = chunk.wholePage(index);
        start = current;
        page = whole;
        Objects.requireNonNull(values).open(whole.data, valuesStart, whole.end);
        values.skip(valuesUsed);
    }

    /** Waits for the first value, since a page of nulls needs neither a dictionary nor any bytes for values. */
    @SuppressWarnings("unchecked") // The dictionary was decoded for the same column.
    private void openValues() throws IOException {
        if (valuesOpen) {
            return;
        }
        Page current = Objects.requireNonNull(page);
        Encoding encoding = current.header.encoding();
        if (encoding.usesDictionary()) {
            dictionary = (Dictionary<A>) chunk.dictionary();
            if (dictionary == null || valuesStart == current.end) {
                throw new CorruptFileException(
                        dictionary == null
                                ? "The page needs a dictionary, but the chunk has none"
                                : "The page has no values");
            }
            ids.open(current.data, valuesStart + 1, current.end, current.data[valuesStart], dictionary.size);
        } else {
            dictionary = null;
            if (values == null || encoding != valueEncoding) {
                values = decoders.create(encoding);
                valueEncoding = encoding;
            }
            values.open(current.data, valuesStart, current.end);
        }
        valuesOpen = true;
    }

    void release() {
        if (page != null) {
            page.release();
            page = null;
        }
        if (start != null) {
            start.release();
            start = null;
        }
    }
}
