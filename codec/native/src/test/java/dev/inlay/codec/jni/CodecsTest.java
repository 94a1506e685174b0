package dev.inlay.codec.jni;

import static dev.inlay.codec.jni.Pages.PURE_JAVA;
import static dev.inlay.codec.jni.Pages.WRITTEN;
import static dev.inlay.codec.jni.Pages.compress;
import static dev.inlay.codec.jni.Pages.decompress;
import static dev.inlay.codec.jni.Pages.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.inlay.LimitExceededException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.codec.ActiveCodec;
import dev.inlay.codec.CodecProvider;
import dev.inlay.codec.Codecs;
import dev.inlay.codec.Compression;
import dev.inlay.metadata.CompressionCodec;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class CodecsTest {
    @ParameterizedTest
    @CsvSource({"ZSTD,zstd-jni", "SNAPPY,snappy-java", "LZ4_RAW,lz4-java", "LZ4,lz4-java"})
    void nativeCodecsAreActiveUnlessTheirJarsAreExcluded(CompressionCodec codec, String library) {
        ActiveCodec active = Codecs.active(codec);
        if (PURE_JAVA) {
            assertThat(active.name()).isEqualTo("aircompressor");
            assertThat(active.passedOver()).singleElement().asString().contains(library, "ClassNotFoundException");
        } else {
            assertThat(active).isEqualTo(new ActiveCodec(library, List.of()));
        }
    }

    @Property(seed = "1", tries = 50)
    void pagesRoundTrip(@ForAll long seed, @ForAll @IntRange(max = 240_000) int length) {
        byte[] page = sample(seed, length);
        for (Compression compression : WRITTEN) {
            assertThat(decompress(compression.codec(), compress(compression, page), length))
                    .isEqualTo(page);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "lz4_raw", "gzip:1", "gzip:9", "zstd:-7", "zstd:19"})
    void noiseFitsTheBound(Compression compression) {
        for (int length : new int[] {1, 2, 15, 255, 65_536, 200_000}) {
            byte[] page = new byte[length];
            new Random(length).nextBytes(page);
            assertThat(decompress(compression.codec(), compress(compression, page), length))
                    .isEqualTo(page);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "lz4_raw", "gzip:9", "zstd:3"})
    void zerosComeCloseToTheMostThatAPageCanHold(Compression compression) {
        byte[] page = new byte[16 << 20];
        long most = Codecs.maxDecompressedLength(compression.codec(), compress(compression, page).length);
        assertThat(most).isBetween((long) page.length, 4L * page.length);
    }

    @Property(seed = "2", tries = 50)
    void nativeAndJavaCodecsReadEachOther(@ForAll long seed, @ForAll @IntRange(min = 1, max = 140_000) int length)
            throws Exception {
        byte[] page = sample(seed, length);
        for (Compression compression : List.of(Compression.ZSTD, Compression.SNAPPY, Compression.LZ4_RAW)) {
            CodecProvider java = javaProvider(compression.codec());
            byte[] stored = compress(compression, page);
            byte[] read = new byte[length];
            assertThat(java.newDecompressor().decompress(stored, 0, stored.length, read, 0, length))
                    .isEqualTo(length);
            assertThat(read).isEqualTo(page);

            byte[] out = new byte[2 * length + 100];
            int size = java.newCompressor().compress(compression.level(), page, 0, length, out, 0, out.length);
            assertThat(decompress(java.codec(), Arrays.copyOf(out, size), length))
                    .isEqualTo(page);
        }
    }

    static CodecProvider javaProvider(CompressionCodec codec) throws ClassNotFoundException {
        return Stream.of(Class.forName("dev.inlay.codec.BuiltIn").getEnumConstants())
                .map(CodecProvider.class::cast)
                .filter(provider -> provider.codec() == codec)
                .findFirst()
                .orElseThrow();
    }

    @Test
    void higherLevelsGiveSmallerPages() {
        byte[] page = sample(1, 100_000);
        assertThat(compress(Compression.gzip(9), page)).hasSizeLessThan(compress(Compression.gzip(1), page).length);
        assumeFalse(PURE_JAVA, "the Java ZSTD has one level");
        assertThat(compress(Compression.zstd(19), page)).hasSizeLessThan(compress(Compression.zstd(1), page).length);
    }

    @Test
    void outputDependsOnNeitherEarlierPagesNorThreads() {
        List<Compression> all = Stream.concat(WRITTEN.stream(), Stream.of(Compression.zstd(9), Compression.gzip(1)))
                .toList();
        List<byte[]> pages =
                IntStream.range(0, 5).mapToObj(i -> sample(i, 10 << (3 * i))).toList();
        List<byte[]> expected = IntStream.range(0, 35)
                .mapToObj(i -> compress(all.get(i % 7), pages.get(i % 5)))
                .toList();
        new Random(3).ints(300, 0, 35).parallel().forEach(i -> {
            byte[] page = pages.get(i % 5);
            assertThat(compress(all.get(i % 7), page)).isEqualTo(expected.get(i));
            assertThat(decompress(all.get(i % 7).codec(), expected.get(i), page.length))
                    .isEqualTo(page);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "lz4_raw", "gzip", "zstd"})
    void anEmptyPageIsWrittenAsAStreamAndReadEitherWay(Compression compression) {
        byte[] stream = compress(compression, new byte[0]);
        assertThat(stream).isNotEmpty();
        assertThat(decompress(compression.codec(), stream, 0)).isEmpty();
        assertThat(decompress(compression.codec(), new byte[0], 0)).isEmpty();
    }

    @ParameterizedTest
    @FieldSource("dev.inlay.codec.jni.Pages#WRITTEN")
    void aPageThatCouldOutgrowAnArrayIsRefused(Compression compression) {
        assertThat(Codecs.maxCompressedLength(compression, 1 << 30)).isGreaterThanOrEqualTo(1 << 30);
        assertThatThrownBy(() -> Codecs.maxCompressedLength(compression, Integer.MAX_VALUE))
                .isInstanceOf(LimitExceededException.class);
    }

    @ParameterizedTest
    @FieldSource("dev.inlay.codec.jni.Pages#WRITTEN")
    void badRangesNeverReachALibrary(Compression compression) {
        byte[] page = new byte[100];
        byte[] stored = compress(compression, page);
        assertThatThrownBy(() -> Codecs.compress(compression, page, 0, 100, new byte[99], 0))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> Codecs.compress(compression, page, 1, 100, new byte[999], 0))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> Codecs.decompress(compression.codec(), stored, 0, stored.length, page, 1, 100))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> Codecs.decompress(compression.codec(), stored, 1, stored.length, page, 0, 100))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"LZO", "UNKNOWN"})
    void codecsWithoutAnImplementationAreUnsupported(CompressionCodec codec) {
        assertThatThrownBy(() -> decompress(codec, new byte[9], 9))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining(codec.name());
    }
}
