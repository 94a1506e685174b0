package dev.inlay.writer.column;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.codec.Compression;
import dev.inlay.encoding.encode.ByteSink;
import dev.inlay.encoding.encode.HybridEncoder;
import dev.inlay.format.BloomFilter;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.PageType;
import dev.inlay.vector.ValueOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the pages of one column chunk, one for each run as a task. What depends on earlier pages, the dictionary and
 * the choice of encoding, happens in order under this object's lock; the rest happens for many pages at once.
 */
final class ChunkEncoder implements EncodingQueue.Task {
    /** While pages do not compress, only one in so many is tried. The chunk's end makes up for a wrong guess. */
    private static final int RETRY_INTERVAL = 8;

    /** About what a header takes. */
    private static final int PAGE_OVERHEAD = 24;

    private final ColumnSettings settings;
    private final MemoryBudget.Account account;
    private final ColumnWriter owner;
    private final Queue<RawPage> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicLong encodedBytes = new AtomicLong();

    private final List<EncodedPage> pages = new ArrayList<>();
    private final ChunkDictionary dictionary;
    private @Nullable Encoding withoutDictionary;
    private boolean incompressible;

    ChunkEncoder(ColumnSettings settings, MemoryBudget.Account account, ColumnWriter owner) {
        this.settings = settings;
        this.account = account;
        this.owner = owner;
        this.dictionary = new ChunkDictionary(settings, account);
    }

    void add(RawPage page) {
        waiting.add(page);
    }

    long encodedBytes() {
        return encodedBytes.get();
    }

    synchronized long dictionaryBytes() {
        return dictionary.bytes();
    }

    /** The size that the chunk would have if this page, if any, were its last. It has no effect on what is written. */
    synchronized long estimate(@Nullable RawPage last, EncodingBuffers buffers) {
        ChunkDictionary trial = dictionary.trial();
        boolean compresses = (last != null && triesNextPage()) || EncodedChunk.compressionPays(pages);
        Compression compression = compresses ? settings.compression() : Compression.NONE;
        long idPages = 0;
        long otherPages = 0;
        long otherValues = 0;
        for (EncodedPage page : pages) {
            int size = (compresses ? page.estimatedSize(buffers, compression) : page.rawSize()) + PAGE_OVERHEAD;
            if (page.encoding.usesDictionary()) {
                idPages += size;
            } else {
                otherPages += size;
                otherValues += page.values;
            }
        }
        if (last != null) {
            int count = last.values().count();
            last.expectedRows = last.rows();
            EncodingChoice choice = new EncodingChoice(settings, buffers, last);
            boolean hasIds = trial.accepts(last, buffers, choice);
            Encoding plain = withoutDictionary != null
                    ? withoutDictionary
                    : hasIds || count == 0 ? settings.encodings().get(0) : choice.withoutDictionary();
            ByteSink body = buffers.body(hasIds ? 0 : last.weight() + 64);
            last.encodeRepetitions(body, true);
            last.encodeDefinitions(body, true);
            if (hasIds) {
                HybridEncoder.encode(buffers.ids(count), count, trial.idWidth(), body);
                idPages += buffers.storedSize(compression) + PAGE_OVERHEAD;
            } else {
                last.values().encode(plain, count, body);
                otherPages += buffers.storedSize(compression) + PAGE_OVERHEAD;
                otherValues += count;
            }
        }
        long distinct = trial.size() + otherValues;
        long bloomFilter = settings.falsePositives() > 0 && distinct > 0
                ? BloomFilter.sizeFor(distinct, settings.falsePositives())
                : 0;
        return dictionary.endTrial(trial, idPages, buffers) + otherPages + bloomFilter;
    }

    @Override
    public void run(EncodingBuffers scratch) {
        try {
            encodeNext(scratch);
        } catch (LimitExceededException e) {
            throw settings.place(e);
        }
    }

    private void encodeNext(EncodingBuffers scratch) {
        RawPage raw;
        EncodedPage page;
        Ids ids;
        boolean tries;
        synchronized (this) {
            raw = waiting.remove();
            Encoding encoding = chooseEncoding(raw, scratch);
            ids = encoding.usesDictionary()
                    ? new Ids(dictionary.size(), dictionary.idWidth(), dictionary.isSpeculative())
                    : null;
            boolean firstOfItsKind = pages.isEmpty() || pages.get(pages.size() - 1).encoding != encoding;
            tries = triesNextPage();
            PageType type = settings.pagesV2() ? PageType.DATA_PAGE_V2 : PageType.DATA_PAGE;
            page = new EncodedPage(
                    type, encoding, raw.rows(), raw.levels(), raw.values().count(), account);
            pages.add(page);
            if (firstOfItsKind) {
                encode(raw, page, ids, true, scratch);
                incompressible = page.rawSize() > 1024 && page.size() == page.rawSize();
                return;
            }
        }
        encode(raw, page, ids, tries, scratch);
    }

    private boolean triesNextPage() {
        return !incompressible || pages.size() % RETRY_INTERVAL == 0;
    }

    private Encoding chooseEncoding(RawPage raw, EncodingBuffers scratch) {
        EncodingChoice choice = new EncodingChoice(settings, scratch, raw);
        long before = dictionary.bytes();
        if (dictionary.accepts(raw, scratch, choice)) {
            encodedBytes.addAndGet(dictionary.bytes() - before);
            return Encoding.RLE_DICTIONARY;
        }
        if (withoutDictionary == null && raw.values().count() > 0) {
            withoutDictionary = choice.withoutDictionary();
        }
        return withoutDictionary == null ? settings.encodings().get(0) : withoutDictionary;
    }

    private void encode(
            RawPage raw, EncodedPage page, @Nullable Ids ids, boolean triesCompression, EncodingBuffers scratch) {
        Bounds bounds = Bounds.NONE;
        if (page.values > 0 && ValueOrder.of(settings.column().type()) != ValueOrder.UNDEFINED) {
            bounds = ids == null
                    ? raw.values().bounds(null, 0)
                    : raw.values().bounds(scratch.ids(page.values), ids.distinct());
        } else if (raw.values() instanceof BinaryValues values) {
            page.shapes = values.shapes();
        }
        page.statistics = bounds.toStatistics(settings.column().type(), page.levels - page.values, page.values);

        ByteSink body = scratch.body(ids == null ? raw.weight() + 64 : 0);
        int repetitionBytes = raw.encodeRepetitions(body, !settings.pagesV2());
        int definitionBytes = raw.encodeDefinitions(body, !settings.pagesV2());
        if (settings.pagesV2()) {
            page.repetitionBytes = repetitionBytes;
            page.definitionBytes = definitionBytes;
        }
        if (ids == null) {
            raw.values().encode(page.encoding, page.values, body);
            if (settings.falsePositives() > 0) {
                page.hashes = raw.values().hashes(page.values);
            }
        } else {
            if (ids.kept()) {
                page.keepSource(body.toArray(), Arrays.copyOf(scratch.ids(page.values), page.values));
            }
            body.putByte(ids.width());
            HybridEncoder.encode(scratch.ids(page.values), page.values, ids.width(), body);
        }
        owner.recycle(raw);

        page.store(scratch, triesCompression ? settings.compression() : Compression.NONE);
        encodedBytes.addAndGet(page.size() + PAGE_OVERHEAD);
    }

    /** Called once every page is encoded. */
    synchronized EncodedChunk finish(int rowGroup) {
        return new EncodedChunk(rowGroup, settings, account, pages, dictionary);
    }

    /** The dictionary as one page found it; later pages go on changing it. */
    private record Ids(int distinct, int width, boolean kept) {}
}
