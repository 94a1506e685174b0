package dev.inlay.codec.jni;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.codec.Codecs;
import dev.inlay.codec.Compression;
import dev.inlay.metadata.CompressionCodec;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/** Sample pages, and calls to {@link Codecs} that check the bytes around each range. */
final class Pages {
    static final boolean PURE_JAVA = Boolean.getBoolean("inlay.test.pureJava");
    static final List<Compression> WRITTEN =
            List.of(Compression.NONE, Compression.SNAPPY, Compression.GZIP, Compression.LZ4_RAW, Compression.ZSTD);

    private static final byte[] GUARD = hex("5a".repeat(37));

    private Pages() {}

    /** Noise, runs and repeats at all distances. */
    static byte[] sample(long seed, int length) {
        Random random = new Random(seed);
        byte[] page = new byte[length];
        int alphabet = 1 << (1 + random.nextInt(8));
        for (int i = 0; i < length; ) {
            int end = Math.min(length, i + 1 + random.nextInt(40));
            int distance =
                    i == 0 || random.nextBoolean() ? 0 : 1 + random.nextInt(Math.min(i, 1 << random.nextInt(20)));
            for (; i < end; i++) {
                page[i] = distance == 0 ? (byte) random.nextInt(alphabet) : page[i - distance];
            }
        }
        return page;
    }

    static byte[] compress(Compression compression, byte[] page) {
        byte[] out = guarded(new byte[Codecs.maxCompressedLength(compression, page.length)]);
        int length = Codecs.compress(compression, guarded(page), GUARD.length, page.length, out, GUARD.length);
        return Arrays.copyOf(unguarded(out), length);
    }

    static byte[] decompress(CompressionCodec codec, byte[] stored, int length) {
        byte[] in = guarded(stored);
        byte[] out = guarded(new byte[length]);
        byte[] page;
        try {
            Codecs.decompress(codec, in, GUARD.length, stored.length, out, GUARD.length, length);
        } finally {
            assertThat(unguarded(in)).as("the input").isEqualTo(stored);
            page = unguarded(out);
        }
        return page;
    }

    static byte[] concat(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            all.writeBytes(part);
        }
        return all.toByteArray();
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    /** One Hadoop frame with a block for each part. */
    static byte[] hadoopFrame(byte[]... parts) {
        byte[] frame = bigEndian(concat(parts).length);
        for (byte[] part : parts) {
            byte[] block = compress(Compression.LZ4_RAW, part);
            frame = concat(frame, bigEndian(block.length), block);
        }
        return frame;
    }

    private static byte[] bigEndian(int value) {
        return ByteBuffer.allocate(4).putInt(value).array();
    }

    private static byte[] guarded(byte[] bytes) {
        return concat(GUARD, bytes, GUARD);
    }

    private static byte[] unguarded(byte[] bytes) {
        int end = bytes.length - GUARD.length;
        assertThat(Arrays.copyOf(bytes, GUARD.length))
                .as("bytes before the range")
                .isEqualTo(GUARD);
        assertThat(Arrays.copyOfRange(bytes, end, bytes.length))
                .as("bytes after the range")
                .isEqualTo(GUARD);
        return Arrays.copyOfRange(bytes, GUARD.length, end);
    }
}
