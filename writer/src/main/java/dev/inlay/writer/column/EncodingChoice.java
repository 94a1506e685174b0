package dev.inlay.writer.column;

import dev.inlay.encoding.encode.HybridEncoder;
import dev.inlay.metadata.Encoding;
import dev.inlay.schema.PrimitiveType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares encodings on a sample, each with the codec that suits it best, by the column's {@link CostModel}. */
final class EncodingChoice {
    /** An encoding, with the sizes and the cost of one value in it. */
    record Candidate(Encoding encoding, StoredSizes sizes, double cost) {
        Candidate(ColumnSettings settings, Encoding encoding, StoredSizes sizes, double decodeNanos) {
            this(encoding, sizes, new CodecChoice(settings, sizes).cost(decodeNanos));
        }

        /** The bytes that a value saves over the smaller of dictionary and PLAIN. */
        double saving() {
            return sizes.compatible() - sizes.small();
        }

        /** The same, given what a value takes in the smaller of dictionary and PLAIN. */
        Candidate beside(double compatible) {
            return new Candidate(encoding, sizes.saving(compatible - sizes.compatible()), cost);
        }

        /** Whether at least its smallest codec keeps it within the allowance. */
        boolean isAllowed(CostModel model) {
            return sizes.small() - NEGLIGIBLE_BYTES <= model.allowance() * sizes.compatible();
        }
    }

    private static final int SAMPLE_BYTES = 256 << 10;

    /** LZ4 looks back no further, so more would only slow the writer. */
    private static final int FAST_SAMPLE_BYTES = 32 << 10;

    private static final int FINGERPRINT_VALUES = 512;

    /** Later candidates, and all over a dictionary, are slower to write or to read; they must save this much. */
    private static final double WORTHWHILE = 0.98;

    /** A dictionary that costs this much more for each value is still taken: it is far quicker for near-constants. */
    private static final double NEGLIGIBLE_BYTES = 0.02;

    /** For a chunk of this size, samples would cost more than the chunk. It is taken to compress to a third. */
    private static final int TINY_BYTES = 4 << 10;

    private static final double TINY_SHARE = 1 / 3.0;
    private static final int DICTIONARY_HEADER_BYTES = 20;

    private final ColumnSettings settings;
    private final EncodingBuffers scratch;
    private final PageValues values;
    private final double pages;
    private final List<Encoding> candidates;

    /** Whether the choice is among many encodings for the smallest, in which a few percent count. */
    private final boolean thorough;

    /**
     * A short sample tells a dictionary from PLAIN, and a short chunk cannot repay a longer one; finer choices need the
     * matches that a whole page offers.
     */
    private final int sampleValues;

    private final List<Candidate> measured = new ArrayList<>();
    private @Nullable Candidate withDictionary;
    private int leastIdWidth;
    private int foreseenEntries = Integer.MAX_VALUE;

    /** Judges by a page that has values. */
    EncodingChoice(ColumnSettings settings, EncodingBuffers scratch, RawPage page) {
        this.settings = settings;
        this.scratch = scratch;
        this.values = page.values();
        this.pages = page.expectedPages();
        this.candidates = settings.encodings();
        this.thorough = candidates.size() > 1 && settings.model() == CostModel.SMALLEST;
        this.sampleValues = thorough ? 32_768 : pages > 2 ? 8192 : 2048;
    }

    /** The best encoding other than a dictionary; null if there is nothing to choose, and the first is to be used. */
    @Nullable
    Candidate withoutDictionary() {
        if (candidates.size() > 1 && (thorough || !isTiny())) {
            measureCandidates();
        }
        return alternative();
    }

    /** The same, but null if no choice so far needed to know. */
    @Nullable
    Candidate alternative() {
        return measured.isEmpty() ? null : best();
    }

    /** What {@link #favoursDictionary} expects of the dictionary; null if it did not need to measure. */
    @Nullable
    Candidate withDictionary() {
        return withDictionary == null ? null : withDictionary.beside(compatible());
    }

    private boolean isTiny() {
        return pages == 1 && values.plainBytes(values.count()) <= TINY_BYTES;
    }

    private void measureCandidates() {
        PrimitiveType type = settings.column().type();
        for (Encoding encoding : candidates.subList(measured.size(), candidates.size())) {
            measured.add(
                    new Candidate(settings, encoding, sizes(values, encoding), CostModel.decodeNanos(encoding, type)));
        }
    }

    private double compatible() {
        double plain = measured.get(0).sizes().small();
        return withDictionary == null
                ? plain
                : Math.min(plain, withDictionary.sizes().small());
    }

    private Candidate best() {
        Candidate best = measured.get(0).beside(compatible());
        for (Candidate each : measured.subList(1, measured.size())) {
            Candidate next = each.beside(compatible());
            if (beats(settings.model(), next, next.cost() / WORTHWHILE, best)) {
                best = next;
            }
        }
        return best;
    }

    /** Whether a candidate at this cost is better than another. Beyond the allowance, only size counts. */
    static boolean beats(CostModel model, Candidate one, double cost, Candidate other) {
        return (one.isAllowed(model) && other.isAllowed(model))
                ? cost < other.cost()
                : one.sizes().small() < other.sizes().small();
    }

    /**
     * Whether a dictionary is likely to be best over the rest of the chunk.
     *
     * @param entries the dictionary with this page's values in it
     * @param known how many entries it had before them
     * @param foreseen the fewest entries that an earlier choice {@linkplain #foreseenEntries foresaw}
     */
    boolean favoursDictionary(PageValues entries, int known, int[] ids, int foreseen) {
        int count = values.count();
        int distinct = entries.count();
        int halfway = known;
        for (int i = 0; i < count / 2; i++) {
            halfway = Math.max(halfway, ids[i] + 1);
        }
        if (distinct - known == count) {
            return false;
        } else if (!thorough && distinct <= count / 16 && distinct - halfway <= distinct / 8) {
            return true;
        } else if (!thorough && known == 0 && isTiny()) {
            long withDictionary = entries.plainBytes(distinct) + (long) count * idWidth(distinct) / Byte.SIZE;
            return withDictionary + DICTIONARY_HEADER_BYTES < values.plainBytes(count) * TINY_SHARE;
        }

        // Each further half page is taken to bring fewer new values, by the ratio between this page's halves. Where
        // that has proved too hopeful, rare values have a long tail, and new ones are taken to keep coming.
        double decay =
                distinct > foreseen ? 1 : Math.min(1, (distinct - halfway) / (double) Math.max(1, halfway - known));
        double room = settings.dictionaryBytes() / (double) entries.plainBytes(distinct) * distinct - known;
        double added = distinct - known;
        double horizon = 1;
        for (decay *= decay; horizon < pages && added < room; decay *= decay) {
            double share = Math.min(1, pages / horizon - 1);
            added += added * decay * share;
            horizon += horizon * share;
        }

        foreseenEntries = known + (int) added;

        int width = idWidth(distinct);
        StoredSizes idSizes = idSizes(ids, width);
        int whole = Integer.highestOneBit(2 * width - 1);
        if (thorough && whole > width && whole <= 16) {
            StoredSizes wholeSizes = idSizes(ids, whole);
            leastIdWidth = wholeSizes.small() < idSizes.small() * WORTHWHILE ? whole : 0;
            idSizes = wholeSizes.small() < idSizes.small() ? wholeSizes : idSizes;
        }
        StoredSizes entrySizes = sizes(entries, Encoding.PLAIN);
        Candidate dictionary = new Candidate(
                settings,
                Encoding.RLE_DICTIONARY,
                idSizes.times((double) idWidth(foreseenEntries) / width)
                        .plus(entrySizes.times(added / (horizon * count))),
                CostModel.lookupNanos(entrySizes.raw() * foreseenEntries));
        withDictionary = dictionary;
        measureCandidates();
        double cost = dictionary.cost() * WORTHWHILE - NEGLIGIBLE_BYTES;
        return beats(settings.model(), dictionary.beside(compatible()), cost, best());
    }

    private StoredSizes idSizes(int[] ids, int width) {
        int sample = Math.min(values.count(), sampleValues);
        HybridEncoder.encode(ids, sample, width, settings.model().runBytes(), scratch.body(4L * sample));
        return scratch.storedSizes(settings).times(1.0 / sample);
    }

    /**
     * The width for ids that {@link #favoursDictionary} found to be smallest. A codec sees their skew only if they do not
     * straddle bytes, which can be worth some unused bits.
     */
    int leastIdWidth() {
        return leastIdWidth;
    }

    /** The size that {@link #favoursDictionary} expects the dictionary to reach; the greatest int if it made no guess. */
    int foreseenEntries() {
        return foreseenEntries;
    }

    /** Never 0, which not every reader takes. */
    static int idWidth(int distinct) {
        return HybridEncoder.width(Math.max(1, distinct - 1));
    }

    /** The sizes of one value. */
    private StoredSizes sizes(PageValues sampled, Encoding encoding) {
        int sample = sampled.firstWithin(
                sampleValues, settings.model() == CostModel.FAST ? FAST_SAMPLE_BYTES : SAMPLE_BYTES);
        long bytes = sampled.plainBytes(sample);
        if (bytes > EncodingBuffers.LARGE) {
            return StoredSizes.uncompressed((double) bytes);
        }
        sampled.encode(encoding, sample, scratch.body(bytes));
        return scratch.storedSizes(settings).times(1.0 / sample);
    }

    /** Grows with the information in the values, from an eighth on. Pages that are alike in it suit the same encoding. */
    double fingerprint() {
        int sample = values.firstWithin(FINGERPRINT_VALUES, FAST_SAMPLE_BYTES);
        long bytes = values.plainBytes(sample);
        if (bytes > FAST_SAMPLE_BYTES) {
            return 1;
        }
        // The last candidate is one that takes neighbours into account, so it shows order as well as spread.
        values.encode(candidates.get(candidates.size() - 1), sample, scratch.body(bytes));
        return 0.125 + Entropy.share(scratch.body.array(), scratch.body.size()) * scratch.body.size() / bytes;
    }
}
