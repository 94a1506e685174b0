package dev.inlay.codec.jni;

import static dev.inlay.codec.jni.Pages.compress;
import static dev.inlay.codec.jni.Pages.concat;
import static dev.inlay.codec.jni.Pages.hex;
import static dev.inlay.codec.jni.Pages.sample;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.codec.Compression;
import dev.inlay.codec.PartialDecompression;
import dev.inlay.metadata.CompressionCodec;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PartialDecompressionTest {
    /** Blocks of all three kinds: compressed, one repeated byte, and raw. */
    private final byte[] page = concat(sample(1, 300_000), new byte[300_000], noise(300_000), sample(2, 100_000));

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(3).nextBytes(bytes);
        return bytes;
    }

    /** The frame as the provider makes it, but for a checksum of its content. */
    private static byte[] withoutChecksum(byte[] frame) {
        byte[] plain = Arrays.copyOf(frame, frame.length - ((frame[4] & 4) == 0 ? 0 : 4));
        plain[4] &= ~4;
        return plain;
    }

    @Test
    void anyStartOfAFrameGivesAStartOfThePage() {
        byte[] stored = withoutChecksum(compress(Compression.ZSTD, page));
        int longest = 0;
        for (int twentieths = 0; twentieths <= 20; twentieths++) {
            int length = stored.length * twentieths / 20;
            PartialDecompression part =
                    PartialDecompression.of(CompressionCodec.ZSTD, concat(new byte[3], stored), 3, length);
            byte[] out = new byte[part == null ? 0 : (int) part.maxLength()];
            int written = part == null ? 0 : part.into(out, 0, out.length);
            assertThat(Arrays.mismatch(out, 0, written, page, 0, written)).isEqualTo(-1);
            assertThat(written).isGreaterThanOrEqualTo(Math.max(longest, length - PartialDecompression.BLOCK_BYTES));
            longest = written;
        }
        assertThat(longest).isEqualTo(page.length);
    }

    @Test
    void otherFramesMustBeReadWhole() {
        byte[] plain = withoutChecksum(compress(Compression.ZSTD, page));
        byte[] checked = plain.clone();
        checked[4] |= 4;
        byte[] afterSkippable = concat(hex("502a4d18 00000000"), plain);
        for (byte[] stored : new byte[][] {checked, afterSkippable}) {
            assertThat(PartialDecompression.of(CompressionCodec.ZSTD, stored, 0, stored.length))
                    .isNull();
        }
    }
}
