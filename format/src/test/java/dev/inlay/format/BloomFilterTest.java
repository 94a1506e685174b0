package dev.inlay.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.format.thrift.CompactWriter;
import dev.inlay.metadata.ColumnChunk;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BloomFilterTest {
    /** The expected hashes come from the reference C library, through Python's xxhash. */
    @ParameterizedTest
    @CsvSource({
        "0, ef46db3751d8e999", "1, a96c7f0ce858bbb7", "4, c60d15b1e3ff8f04", "7, afbefc3d6c6f9a8e",
        "8, 3da5c7aa269683e0", "31, 4a74f3a1a39ad4a1", "32, 8d57d6a4671cc43d", "77, db97af1abc152d81",
        "200, 95d9a0c977b4b6fb"
    })
    void bytesHashAsInXxh64(int length, String expected) {
        byte[] bytes = new byte[length + 5];
        for (int i = 0; i < length; i++) {
            bytes[3 + i] = (byte) (i * 31 + 7);
        }
        assertThat(BloomFilter.hash(bytes, 3, length)).isEqualTo(Long.parseUnsignedLong(expected, 16));
    }

    @Test
    void numbersHashAsTheirPlainEncoding() {
        assertThat(BloomFilter.hash(-5)).isEqualTo(BloomFilter.hash(OddFile.int32(-5), 0, 4));
        assertThat(BloomFilter.hash(-5L)).isEqualTo(BloomFilter.hash(OddFile.int64(-5), 0, 8));
    }

    @Test
    void theBytesAreThoseThatParquetJavaWrites() throws IOException {
        byte[] theirs =
                Files.readAllBytes(CorpusTest.shared("conformance/files/parquet-testing/data/bloom_filter.xxhash.bin"));
        BloomFilter filter = BloomFilter.create(600, 0.01);
        for (String word : new String[] {"hello", "parquet", "bloom", "filter"}) {
            filter.insert(BloomFilter.hash(word.getBytes(UTF_8), 0, word.length()));
        }
        assertThat(filter.toBytes()).isEqualTo(theirs);
    }

    /** 27,000 values would just fit 32 KiB by the formula for filters without blocks, and miss the rate. */
    @ParameterizedTest
    @CsvSource({"27000, 0.01", "24000, 0.01", "10000, 0.001", "40000, 0.1"})
    void theRateOfFalsePositivesIsKeptWithoutWaste(int count, double rate) {
        BloomFilter filter = filterOf(count, rate);
        assertThat(LongStream.range(0, count).map(BloomFilter::hash)).allMatch(filter::mightContain);
        long wrong = LongStream.range(-200_000, 0)
                .map(BloomFilter::hash)
                .filter(filter::mightContain)
                .count();
        assertThat(wrong / 200_000.0).isBetween(rate / 50, rate);
    }

    @Test
    void sizesAreBounded() {
        assertThat(BloomFilter.sizeFor(0, 0.01)).isEqualTo(32);
        assertThat(BloomFilter.sizeFor(Long.MAX_VALUE, 0.01)).isEqualTo(BloomFilter.MAX_BYTES);
        assertThatThrownBy(() -> BloomFilter.sizeFor(1, Double.NaN)).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStoredFilterIsReadWithOrWithoutItsLength(boolean lengthKnown) throws IOException {
        BloomFilter filter = filterOf(20_000, 0.01);
        OddFile file = storing(filter.toBytes(), lengthKnown);
        ColumnChunk chunk = file.readChunk();
        assertThat(ChunkIndexes.of(chunk, file.input()).readBloomFilter().toBytes())
                .isEqualTo(filter.toBytes());

        CountedFile counted = new CountedFile(file.bytes(), 0);
        for (long value = -500; value < 500; value++) {
            long hash = BloomFilter.hash(value);
            assertThat(ChunkIndexes.of(chunk, counted).mightContainAny(hash)).isEqualTo(filter.mightContain(hash));
        }
        assertThat(counted.reads).containsOnly(1024, 32);
    }

    @Test
    void manyProbesOrSlowStorageReadTheFilterWhole() throws IOException {
        BloomFilter filter = filterOf(20_000, 0.01);
        OddFile file = storing(filter.toBytes(), true);
        long[] absent = LongStream.range(-99, 0)
                .map(BloomFilter::hash)
                .filter(hash -> !filter.mightContain(hash))
                .toArray();
        CountedFile local = new CountedFile(file.bytes(), 0);
        CountedFile remote = new CountedFile(file.bytes(), 1 << 20);
        assertThat(ChunkIndexes.of(file.readChunk(), local).mightContainAny(absent))
                .isFalse();
        assertThat(ChunkIndexes.of(file.readChunk(), remote).mightContainAny(absent[0], BloomFilter.hash(5L)))
                .isTrue();
        assertThat(local.reads).containsExactly(1024, filter.size());
        assertThat(remote.reads).containsExactly(filter.toBytes().length);
    }

    @Test
    void aMissingOrUnknownFilterRulesNothingOut() throws IOException {
        for (OddFile file : new OddFile[] {new OddFile(), storing(header(32, 2), true)}) {
            assertThat(ChunkIndexes.of(file.readChunk(), file.input()).readBloomFilter())
                    .isNull();
            assertThat(ChunkIndexes.of(file.readChunk(), file.input()).mightContainAny(1))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -32, 31, 1 << 20})
    void anImpossibleSizeIsCorrupt(int size) {
        OddFile file = storing(header(size, 1), false);
        assertThatThrownBy(() -> ChunkIndexes.of(file.readChunk(), file.input()).readBloomFilter())
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("bloom filter at 104");
    }

    private static byte[] header(int size, int hash) {
        byte[] header = new CompactWriter()
                .i32(1, size)
                .choice(2, 1)
                .choice(3, hash)
                .choice(4, 1)
                .finish();
        return Arrays.copyOf(header, header.length + 32);
    }

    private static BloomFilter filterOf(int count, double rate) {
        BloomFilter filter = BloomFilter.create(count, rate);
        LongStream.range(0, count).map(BloomFilter::hash).forEach(filter::insert);
        return filter;
    }

    private static OddFile storing(byte[] filter, boolean lengthKnown) {
        OddFile file = new OddFile();
        int offset = file.append(filter);
        file.metadata(out -> out.i64(14, offset));
        return lengthKnown ? file.metadata(out -> out.i32(15, filter.length)) : file;
    }
}
