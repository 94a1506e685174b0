package dev.inlay.format;

import dev.inlay.format.thrift.CompactWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Parquet's split block bloom filter: a hash picks one block of eight 32-bit words, and one bit in each word. It says
 * nothing about nulls. Many threads may probe it while none inserts.
 */
public final class BloomFilter {
    /** The largest bit set that is written or read, as in other implementations. */
    public static final int MAX_BYTES = 128 << 20;

    static final int BLOCK_BYTES = 32;

    /** The one known member of each of the header's three unions: split blocks, XXH64 and no compression. */
    static final int KNOWN_CHOICE = 1;

    private static final int WORDS_PER_BLOCK = 8;
    private static final int[] SALTS = {
        0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
    };

    private final int[] words;

    private BloomFilter(int size) {
        words = new int[size / Integer.BYTES];
    }

    /** An empty filter of {@link #sizeFor} bytes. */
    public static BloomFilter create(long distinctCount, double falsePositiveRate) {
        return new BloomFilter(sizeFor(distinctCount, falsePositiveRate));
    }

    /**
     * The fewest bytes, up to {@link #MAX_BYTES}, with which so many distinct values give at most this rate of false
     * positives. It is a power of two, since some readers accept nothing else.
     */
    public static int sizeFor(long distinctCount, double falsePositiveRate) {
        if (distinctCount < 0 || !(falsePositiveRate > 0 && falsePositiveRate < 1)) {
            throw new IllegalArgumentException(
                    "A bloom filter needs a count of 0 or more and a rate between 0 and 1, not " + distinctCount
                            + " and " + falsePositiveRate);
        }
        int size = BLOCK_BYTES;
        while (size < MAX_BYTES && expectedRate((double) distinctCount * BLOCK_BYTES / size) > falsePositiveRate) {
            size *= 2;
        }
        return size;
    }

    /** Blocks fill unevenly, by a Poisson distribution; the textbook formula ignores that and promises too much. */
    private static double expectedRate(double valuesPerBlock) {
        if (valuesPerBlock > 500) {
            return 1;
        }
        double rate = 0;
        double share = StrictMath.exp(-valuesPerBlock);
        double bitClear = 1;
        for (int values = 1; values < 2 * valuesPerBlock + 50; values++) {
            share *= valuesPerBlock / values;
            bitClear *= 1 - 1.0 / Integer.SIZE;
            rate += share * StrictMath.pow(1 - bitClear, WORDS_PER_BLOCK);
        }
        return rate;
    }

    static BloomFilter copyOf(byte[] bytes, int start, int size) {
        BloomFilter filter = new BloomFilter(size);
        littleEndian(bytes, start, size).asIntBuffer().get(filter.words);
        return filter;
    }

    /** The hash of an INT32, also of one annotated as narrower, or of the bits of a FLOAT. */
    public static long hash(int value) {
        return XxHash64.hash(value);
    }

    /** The hash of an INT64, or of the bits of a DOUBLE. */
    public static long hash(long value) {
        return XxHash64.hash(value);
    }

    /** The hash of any plain-encoded value; that of a byte array has no length prefix. */
    public static long hash(byte[] bytes, int start, int length) {
        return XxHash64.hash(bytes, start, length);
    }

    public void insert(long hash) {
        int first = block(hash, size()) * WORDS_PER_BLOCK;
        for (int i = 0; i < WORDS_PER_BLOCK; i++) {
            words[first + i] |= bit(hash, i);
        }
    }

    /** False only if no value with this hash was inserted. */
    public boolean mightContain(long hash) {
        int first = block(hash, size()) * WORDS_PER_BLOCK;
        int missing = 0;
        for (int i = 0; i < WORDS_PER_BLOCK; i++) {
            missing |= bit(hash, i) & ~words[first + i];
        }
        return missing == 0;
    }

    /** The bytes of the bit set. */
    public int size() {
        return words.length * Integer.BYTES;
    }

    /** The header and the bit set, as a file stores them. */
    public byte[] toBytes() {
        byte[] header = new CompactWriter()
                .i32(1, size())
                .choice(2, KNOWN_CHOICE)
                .choice(3, KNOWN_CHOICE)
                .choice(4, KNOWN_CHOICE)
                .finish();
        byte[] bytes = Arrays.copyOf(header, header.length + size());
        littleEndian(bytes, header.length, size()).asIntBuffer().put(words);
        return bytes;
    }

    /** The block that a hash picks in a bit set of {@code size} bytes. */
    static int block(long hash, int size) {
        return (int) (((hash >>> 32) * (size / BLOCK_BYTES)) >>> 32);
    }

    private static int bit(long hash, int word) {
        return 1 << (((int) hash * SALTS[word]) >>> 27);
    }

    private static ByteBuffer littleEndian(byte[] bytes, int start, int size) {
        return ByteBuffer.wrap(bytes, start, size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
