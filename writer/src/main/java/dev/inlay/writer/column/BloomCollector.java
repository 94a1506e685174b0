package dev.inlay.writer.column;

import dev.inlay.format.BloomFilter;
import dev.inlay.vector.Bitmaps;
import java.util.List;

/** Builds a chunk's bloom filter from the hashes that its pages have collected, once their number is known. */
final class BloomCollector {
    private BloomCollector() {}

    /** The filter as a file stores it. The dictionary's entries are known to be distinct. */
    static byte[] build(List<EncodedPage> pages, int dictionarySize, double falsePositives, Booking booking) {
        long distinct = estimateDistinct(pages, dictionarySize);
        booking.set(2L * BloomFilter.sizeFor(distinct, falsePositives));
        BloomFilter filter = BloomFilter.create(distinct, falsePositives);
        for (EncodedPage page : pages) {
            for (long hash : page.hashes) {
                filter.insert(hash);
            }
        }
        return filter.toBytes();
    }

    /** Linear counting: the share of bits that no hash hits tells how many different ones there are. */
    private static long estimateDistinct(List<EncodedPage> pages, int dictionarySize) {
        long total = 0;
        for (EncodedPage page : pages) {
            total += page.hashes.length;
        }
        if (total == dictionarySize || total > 1 << 28) {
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
}
