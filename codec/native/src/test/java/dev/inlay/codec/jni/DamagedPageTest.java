package dev.inlay.codec.jni;

import static dev.inlay.codec.jni.Pages.WRITTEN;
import static dev.inlay.codec.jni.Pages.compress;
import static dev.inlay.codec.jni.Pages.concat;
import static dev.inlay.codec.jni.Pages.decompress;
import static dev.inlay.codec.jni.Pages.hadoopFrame;
import static dev.inlay.codec.jni.Pages.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.codec.Codecs;
import dev.inlay.codec.Compression;
import dev.inlay.metadata.CompressionCodec;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link Pages#decompress} also fails any call that touches a byte outside the output range. */
class DamagedPageTest {
    private static final byte[] PAGE = FramingTest.ORDERS;

    static Stream<Object[]> storedPages() {
        return Stream.concat(
                WRITTEN.stream().map(c -> new Object[] {c.codec(), compress(c, PAGE)}),
                Stream.of(
                        new Object[] {CompressionCodec.ZSTD, FramingTest.zstdWithWindow(PAGE, 27)},
                        new Object[] {CompressionCodec.LZ4, hadoopFrame(PAGE)},
                        new Object[] {CompressionCodec.LZ4, compress(Compression.LZ4_RAW, PAGE)},
                        new Object[] {CompressionCodec.BROTLI, FramingTest.BROTLI_ORDERS}));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("storedPages")
    void anyOtherLengthThanTheHeadersIsCorrupt(CompressionCodec codec, byte[] stored) {
        for (int length = 1; length < PAGE.length + 20; length++) {
            if (length != PAGE.length) {
                assertCorrupt(codec, stored, length);
            }
        }
        assertThat(decompress(codec, stored, PAGE.length)).isEqualTo(PAGE);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("storedPages")
    void everyTruncationIsCorrupt(CompressionCodec codec, byte[] stored) {
        for (int length = 0; length < stored.length; length++) {
            assertCorrupt(codec, Arrays.copyOf(stored, length), PAGE.length);
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("storedPages")
    void randomDamageIsCorruptOrStaysInItsRange(CompressionCodec codec, byte[] stored) {
        Random random = new Random(4);
        for (int round = 0; round < 1_000; round++) {
            byte[] damaged = stored.clone();
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            }
            try {
                decompress(codec, damaged, PAGE.length);
            } catch (CorruptFileException e) {
                assertThat(e).hasMessageStartingWith(codec + " data");
            }
        }
        assertThat(decompress(codec, stored, PAGE.length)).isEqualTo(PAGE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ffffffff07", "8080808008", "ffffffff0f", "ffffffffff"})
    void snappyDoesNotTrustTheLengthInItsStream(String varint) {
        byte[] stored = compress(Compression.SNAPPY, PAGE);
        assertCorrupt(CompressionCodec.SNAPPY, concat(hex(varint), Arrays.copyOfRange(stored, 2, stored.length)), 10);
    }

    @Test
    void anLz4MatchAtDistanceZeroNeverShowsAnEarlierPage() {
        byte[] block = hex("1f 41 0000 20 c0 424242424242424242424242");
        byte[] out = hex("77".repeat(64));
        try {
            Codecs.decompress(CompressionCodec.LZ4_RAW, block, 0, block.length, out, 0, out.length);
            assertThat(out).doesNotContain(0x77);
        } catch (CorruptFileException e) {
            assertThat(e).hasMessageStartingWith("LZ4_RAW data");
        }
    }

    private static void assertCorrupt(CompressionCodec codec, byte[] stored, int length) {
        assertThatThrownBy(() -> decompress(codec, stored, length), "%d bytes into %d", stored.length, length)
                .isInstanceOf(CorruptFileException.class)
                .hasMessageStartingWith(codec + " data");
    }
}
