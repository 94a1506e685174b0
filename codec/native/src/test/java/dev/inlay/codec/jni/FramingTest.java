package dev.inlay.codec.jni;

import static dev.inlay.codec.jni.Pages.PURE_JAVA;
import static dev.inlay.codec.jni.Pages.compress;
import static dev.inlay.codec.jni.Pages.concat;
import static dev.inlay.codec.jni.Pages.decompress;
import static dev.inlay.codec.jni.Pages.hadoopFrame;
import static dev.inlay.codec.jni.Pages.hex;
import static dev.inlay.codec.jni.Pages.sample;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.inlay.CorruptFileException;
import dev.inlay.codec.Compression;
import dev.inlay.metadata.CompressionCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other writers put in a page. */
class FramingTest {
    static final byte[] ORDERS = IntStream.range(0, 20)
            .mapToObj(i -> "order " + i + " shipped to the United States\n")
            .collect(Collectors.joining())
            .getBytes(UTF_8);

    /** {@link #ORDERS}, by the reference encoder at quality 11. */
    static final byte[] BROTLI_ORDERS = hex(
            "1bed02208c54b53f1d1c9206d85ea714401007074053ba1e3493bcc021373fbf28a06266d74b9b3da81e83c962737878f9f81fb0fa1d385d6e8f8faf1f3c");

    private final byte[] first = sample(1, 5_000);
    private final byte[] second = sample(2, 200_000);
    private final byte[] both = concat(first, second);

    @Test
    void readsBrotli() {
        assertThat(decompress(CompressionCodec.BROTLI, BROTLI_ORDERS, ORDERS.length))
                .isEqualTo(ORDERS);
    }

    @Test
    void readsLegacyLz4AsHadoopFramesOrABareBlock() {
        for (byte[] stored : List.of(
                hadoopFrame(both),
                hadoopFrame(first, second),
                concat(hadoopFrame(first), hadoopFrame(), hadoopFrame(second), hadoopFrame()),
                compress(Compression.LZ4_RAW, both))) {
            assertThat(decompress(CompressionCodec.LZ4, stored, both.length)).isEqualTo(both);
        }
    }

    @Test
    void theJdkReadsOurGzip() throws Exception {
        assertThat(new GZIPInputStream(new ByteArrayInputStream(compress(Compression.GZIP, both))))
                .hasBinaryContent(both);
    }

    @Test
    void readsEveryGzipMemberHoweverManyAreEmpty() throws Exception {
        byte[][] empty = new byte[50_000][];
        Arrays.fill(empty, gzip(new byte[0]));
        byte[] stored = concat(gzip(first), concat(empty), gzip(second), empty[0]);
        assertThat(decompress(CompressionCodec.GZIP, stored, both.length)).isEqualTo(both);
    }

    @Test
    void skipsTheOptionalFieldsOfAGzipHeader() throws Exception {
        byte[] member = gzip(first);
        byte[] header = hex("1f8b08 1e 00000000 0003 0400 41420000 6e616d6500 686900 0000");
        byte[] stored = concat(header, Arrays.copyOfRange(member, 10, member.length));
        assertThat(decompress(CompressionCodec.GZIP, stored, first.length)).isEqualTo(first);
    }

    @Test
    void aGzipMemberMustMatchItsChecksum() throws Exception {
        byte[] stored = gzip(first);
        stored[stored.length - 5] ^= 1;
        assertThatThrownBy(() -> decompress(CompressionCodec.GZIP, stored, first.length))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("checksum");
    }

    @ParameterizedTest
    @ValueSource(ints = {23, 24, 27, 30, 31})
    void readsZstdFramesWhateverWindowTheyDeclare(int windowLog) {
        byte[] stored = concat(zstdWithWindow(first, windowLog), zstdWithWindow(second, windowLog));
        assertThat(decompress(CompressionCodec.ZSTD, stored, both.length)).isEqualTo(both);
    }

    @Test
    void theJavaZstdFollowsMatchesFurtherBackThanEightMebibytes() throws Exception {
        assumeFalse(PURE_JAVA, "only the native ZSTD writes such matches");
        byte[] noise = new byte[100_000];
        new Random(1).nextBytes(noise);
        byte[] page = concat(noise, new byte[9 << 20], noise);
        byte[] stored = withWindow(compress(Compression.zstd(20), page), 27);
        assertThat(stored).hasSizeLessThan(110_000);

        byte[] read = new byte[page.length];
        CodecsTest.javaProvider(CompressionCodec.ZSTD)
                .newDecompressor()
                .decompress(stored, 0, stored.length, read, 0, read.length);
        assertThat(Arrays.mismatch(read, page)).isEqualTo(-1);
    }

    @Test
    void passesOverSkippableZstdFrames() {
        byte[] skippable = hex("5e2a4d18 03000000 010203");
        byte[] stored = concat(
                skippable, compress(Compression.ZSTD, first), skippable, compress(Compression.ZSTD, second), skippable);
        assertThat(decompress(CompressionCodec.ZSTD, stored, both.length)).isEqualTo(both);
    }

    static byte[] zstdWithWindow(byte[] page, int windowLog) {
        return withWindow(compress(Compression.ZSTD, page), windowLog);
    }

    /** Gives a frame the header of a streaming writer: a window, and no content size. */
    private static byte[] withWindow(byte[] frame, int windowLog) {
        int sizeFlag = (frame[4] & 0xFF) >> 6;
        boolean singleSegment = (frame[4] & 0x20) != 0;
        int blocks = 6 + (sizeFlag == 0 ? 0 : (1 << sizeFlag) - (singleSegment ? 1 : 0));
        byte[] header = {(byte) (frame[4] & 0x04), (byte) ((windowLog - 10) << 3)};
        return concat(Arrays.copyOf(frame, 4), header, Arrays.copyOfRange(frame, blocks, frame.length));
    }

    private static byte[] gzip(byte[] page) throws Exception {
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(member)) {
            out.write(page);
        }
        return member.toByteArray();
    }
}
