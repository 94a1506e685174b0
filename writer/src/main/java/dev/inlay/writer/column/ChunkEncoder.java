package dev.inlay.writer.column;

import dev.inlay.MemoryBudget;
import dev.inlay.codec.Compression;
import dev.inlay.encoding.encode.ByteSink;
import dev.inlay.encoding.encode.HybridEncoder;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.PageType;
import dev.inlay.metadata.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the pages of one column chunk, one for each run as a task. What depends on earlier pages, the dictionary and
 * the choice of encoding, happens in order under this object's lock; the rest happens for many pages at once.
 */
final class ChunkEncoder implements Pipeline.Task {
    /** Fewer values in fewer bytes than these say too little; the dictionary stays on trial. */
    private static final int TELLING_VALUES = 512;

    private static final int TELLING_BYTES = 16 << 10;

    /** While pages do not compress, only one in so many is tried. The chunk's end makes up for a wrong guess. */
    private static final int RETRY_INTERVAL = 8;

    /** About what a header takes. */
    private static final int PAGE_OVERHEAD = 24;

    private final ColumnSettings settings;
    private final MemoryBudget.Account account;
    private final ColumnWriter owner;
    private final Booking dictionaryBooking;
    private final Queue<RawPage> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicLong encodedBytes = new AtomicLong();

    private final List<EncodedPage> pages = new ArrayList<>();
    private Values.@Nullable Dictionary dictionary;

    /** The entries that pages use. The page that ended the dictionary may have added more. */
    private int dictionarySize;

    private long dictionaryBytes;
    private boolean dictionaryOpen;

    /** The size at which the dictionary is judged again, since it may have grown faster than foreseen. */
    private long nextJudgement;

    private int leastIdWidth;
    private @Nullable Encoding withoutDictionary;
    private boolean incompressible;

    ChunkEncoder(ColumnSettings settings, MemoryBudget.Account account, ColumnWriter owner) {
        this.settings = settings;
        this.account = account;
        this.owner = owner;
        this.dictionaryBooking = new Booking(account, "A dictionary");
        this.dictionaryOpen = settings.dictionaryBytes() > 0;
        this.nextJudgement = settings.dictionaryForced() ? Long.MAX_VALUE : 0;
    }

    void add(RawPage page) {
        waiting.add(page);
    }

    long encodedBytes() {
        return encodedBytes.get();
    }

    @Override
    public void run(Scratch scratch) {
        RawPage raw;
        EncodedPage page;
        int distinct;
        boolean tries;
        synchronized (this) {
            raw = waiting.remove();
            Encoding encoding = chooseEncoding(raw, scratch);
            boolean firstOfItsKind = pages.isEmpty() || pages.get(pages.size() - 1).encoding != encoding;
            tries = !incompressible || pages.size() % RETRY_INTERVAL == 0;
            PageType type = settings.pagesV2() ? PageType.DATA_PAGE_V2 : PageType.DATA_PAGE;
            page = new EncodedPage(
                    type, encoding, raw.rows(), raw.levels(), raw.values().count(), account);
            pages.add(page);
            distinct = dictionarySize;
            page.idWidth = Math.max(leastIdWidth, EncodingChoice.idWidth(distinct));
            if (firstOfItsKind) {
                encode(raw, page, distinct, true, scratch);
                incompressible = page.rawSize() > 1024 && page.size() == page.rawSize();
                return;
            }
        }
        encode(raw, page, distinct, tries, scratch);
    }

    /** Leaves the page's ids in the scratch if it chooses the dictionary. */
    private Encoding chooseEncoding(RawPage raw, Scratch scratch) {
        Values values = raw.values();
        EncodingChoice choice = new EncodingChoice(settings, scratch, values);
        if (dictionaryOpen && intern(raw, scratch.ids(values.count()), choice)) {
            return Encoding.RLE_DICTIONARY;
        }
        dictionaryOpen = false;
        if (dictionary != null && pages.isEmpty()) {
            dictionary = null;
            dictionaryBooking.set(0);
        }
        if (withoutDictionary == null && values.count() > 0) {
            withoutDictionary = choice.withoutDictionary();
        }
        return withoutDictionary == null ? settings.encodings().get(0) : withoutDictionary;
    }

    /** Whether the page's values went into the dictionary, and it is worth keeping them there. */
    private boolean intern(RawPage raw, int[] ids, EncodingChoice choice) {
        Values values = raw.values();
        boolean wholeChunk = pages.isEmpty() && raw.expectedRows == raw.rows();
        boolean hugeValues = raw.weight() > (long) values.count() * settings.dictionaryBytes() + 8L * raw.levels();
        if (values.count() == 0 ? wholeChunk : hugeValues) {
            return false;
        }
        if (dictionary == null) {
            dictionary = values.newDictionary();
        }
        dictionary.intern(values, ids);
        dictionaryBooking.set(dictionary.memory());
        Values entries = dictionary.entries();
        long bytes = entries.plainBytes(entries.count());
        if (bytes > settings.dictionaryBytes()) {
            return false;
        }
        boolean telling = wholeChunk || values.count() >= TELLING_VALUES || bytes >= TELLING_BYTES;
        if (bytes >= nextJudgement && telling && values.count() > 0) {
            if (!choice.favoursDictionary(entries, dictionarySize, ids, (double) raw.expectedRows / raw.rows())) {
                return false;
            }
            nextJudgement = Math.max(2 * bytes, TELLING_BYTES);
            leastIdWidth = choice.leastIdWidth();
        }
        encodedBytes.addAndGet(bytes - dictionaryBytes);
        dictionaryBytes = bytes;
        dictionarySize = entries.count();
        return true;
    }

    private void encode(RawPage raw, EncodedPage page, int distinct, boolean triesCompression, Scratch scratch) {
        Values values = raw.values();
        int[] ids = page.encoding.usesDictionary() ? scratch.ids(page.values) : null;
        if (page.values > 0 && ValueOrder.of(settings.column().type()) != ValueOrder.UNDEFINED) {
            page.bounds = values.bounds(ids, distinct);
        }

        ByteSink body = scratch.body(ids == null ? raw.weight() + 64 : 0);
        int repetitionBytes = raw.encodeRepetitions(body, !settings.pagesV2());
        int definitionBytes = raw.encodeDefinitions(body, !settings.pagesV2());
        if (settings.pagesV2()) {
            page.repetitionBytes = repetitionBytes;
            page.definitionBytes = definitionBytes;
        }
        if (ids != null) {
            body.putByte(page.idWidth);
            HybridEncoder.encode(ids, page.values, page.idWidth, body);
        } else {
            values.encode(page.encoding, page.values, body);
            if (settings.falsePositives() > 0) {
                page.hashes = values.hashes(page.values);
            }
        }
        owner.recycle(raw);

        page.store(scratch, triesCompression ? settings.compression() : Compression.NONE);
        encodedBytes.addAndGet(page.size() + PAGE_OVERHEAD);
    }

    /** Called once every page is encoded. */
    synchronized EncodedChunk finish() {
        return new EncodedChunk(
                settings,
                account,
                pages,
                dictionary == null ? null : dictionary.entries(),
                dictionarySize,
                dictionaryBooking);
    }
}
