package dev.inlay.writer.column;

import dev.inlay.encoding.encode.HybridEncoder;
import dev.inlay.metadata.Encoding;
import java.util.List;

/** Compares encodings by the bytes that a value takes in a compressed sample. */
final class EncodingChoice {
    private static final int SAMPLE_BYTES = 256 << 10;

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

    /**
     * A short sample tells a dictionary from PLAIN, and a short chunk cannot repay a longer one; finer choices need the
     * matches that a whole page offers.
     */
    private final int sampleValues;

    private Encoding best;
    private double bestCost = Double.POSITIVE_INFINITY;
    private int leastIdWidth;
    private int foreseenEntries = Integer.MAX_VALUE;

    /** Judges by a page that has values. */
    EncodingChoice(ColumnSettings settings, EncodingBuffers scratch, RawPage page) {
        this.settings = settings;
        this.scratch = scratch;
        this.values = page.values();
        this.pages = page.expectedPages();
        this.candidates = settings.encodings();
        this.sampleValues = candidates.size() > 1 ? 32_768 : pages > 2 ? 8192 : 2048;
        this.best = candidates.get(0);
    }

    /** The best encoding other than a dictionary. */
    Encoding withoutDictionary() {
        if (candidates.size() > 1) {
            measureCandidates();
        }
        return best;
    }

    /** The bytes that a value takes in that encoding; infinite if no choice so far needed to know. */
    double costWithoutDictionary() {
        return bestCost;
    }

    private void measureCandidates() {
        if (Double.isInfinite(bestCost)) {
            bestCost = cost(values, best);
            for (Encoding candidate : candidates.subList(1, candidates.size())) {
                double cost = cost(values, candidate);
                if (cost < bestCost * WORTHWHILE) {
                    best = candidate;
                    bestCost = cost;
                }
            }
        }
    }

    /**
     * Whether a dictionary is likely to be smallest over the rest of the chunk.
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
        } else if (candidates.size() == 1 && distinct <= count / 16 && distinct - halfway <= distinct / 8) {
            return true;
        } else if (candidates.size() == 1 && known == 0 && pages == 1 && values.plainBytes(count) <= TINY_BYTES) {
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
        double idCost = idCost(ids, width);
        int whole = Integer.highestOneBit(2 * width - 1);
        if (candidates.size() > 1 && whole > width && whole <= 16) {
            double wholeCost = idCost(ids, whole);
            leastIdWidth = wholeCost < idCost * WORTHWHILE ? whole : 0;
            idCost = Math.min(idCost, wholeCost);
        }
        idCost *= (double) idWidth(foreseenEntries) / width;
        double entryCost = cost(entries, Encoding.PLAIN) * added / (horizon * count);
        measureCandidates();
        return (idCost + entryCost) * WORTHWHILE - NEGLIGIBLE_BYTES < bestCost;
    }

    private double idCost(int[] ids, int width) {
        int sample = Math.min(values.count(), sampleValues);
        HybridEncoder.encode(ids, sample, width, scratch.body(4L * sample));
        return (double) scratch.storedSize(settings.compression()) / sample;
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

    private double cost(PageValues sampled, Encoding encoding) {
        int sample = Math.min(sampled.count(), sampleValues);
        while (sample > 1 && sampled.plainBytes(sample) > SAMPLE_BYTES) {
            sample /= 2;
        }
        long bytes = sampled.plainBytes(sample);
        if (bytes > EncodingBuffers.LARGE) {
            return (double) bytes;
        }
        sampled.encode(encoding, sample, scratch.body(bytes));
        return (double) scratch.storedSize(settings.compression()) / sample;
    }
}
