package dev.inlay.test.fuzz;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.inlay.codec.CodecProvider;
import dev.inlay.codec.Codecs;
import dev.inlay.codec.Compression;
import dev.inlay.codec.Decompressor;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.test.interop.RandomFiles;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Inlay's framing around each codec library, the fallbacks included. A page writes nothing outside its range, and its
 * bytes do not depend on what the array held before. An input is an implementation, a length and the compressed data.
 */
final class CodecTarget implements Target {
    private static final int PREFIX = 3;
    private static final int MARGIN = 64;

    private final List<CodecProvider> providers = builtIn();
    private final Decompressor[] idle = new Decompressor[providers.size()];

    @Override
    public List<byte[]> seeds(Random random) {
        List<byte[]> seeds = new ArrayList<>();
        for (int rows : new int[] {0, 3, 40}) {
            byte[] file = RandomFiles.write(
                    random, RandomFiles.schema(random, 0), rows, options -> options.withCompression(Compression.NONE));
            byte[] page = Arrays.copyOf(file, Math.min(file.length, 60 + 20 * rows));
            for (int i = 0; i < providers.size(); i++) {
                byte[] data = compress(providers.get(i).codec(), page);
                seeds.add(ByteBuffer.allocate(PREFIX + data.length)
                        .put((byte) i)
                        .putChar((char) page.length)
                        .put(data)
                        .array());
            }
        }
        return seeds;
    }

    @Override
    public boolean check(byte[] input) {
        if (input.length <= PREFIX || input[0] < 0 || input[0] >= providers.size()) {
            return false;
        }
        byte[] page = decompress(input, (byte) 0);
        assertArrayEquals(page, decompress(input, (byte) 0x5A), () -> providers.get(input[0]) + " shows old bytes");
        return page != null;
    }

    /** Null if the data is refused. */
    private byte[] decompress(byte[] input, byte before) {
        int length = ByteBuffer.wrap(input).getChar(1);
        byte[] in = new byte[input.length + 2 * MARGIN];
        byte[] out = new byte[length + 2 * MARGIN];
        Arrays.fill(in, before);
        Arrays.fill(out, before);
        System.arraycopy(input, PREFIX, in, MARGIN, input.length - PREFIX);
        Decompressor decompressor = idle[input[0]] != null
                ? idle[input[0]]
                : providers.get(input[0]).newDecompressor();
        idle[input[0]] = null;
        int written = -1;
        try {
            written = decompressor.decompress(in, MARGIN, input.length - PREFIX, out, MARGIN, length);
            idle[input[0]] = decompressor;
        } catch (IOException refusal) {
            decompressor.close();
        } catch (RuntimeException e) {
            decompressor.close();
            if (!isFromLibrary(e)) {
                throw e;
            }
        }
        for (int i = 0; i < MARGIN; i++) {
            assertTrue(out[i] == before && out[out.length - 1 - i] == before, "a byte outside the page changed");
        }
        return written == length ? Arrays.copyOfRange(out, MARGIN, MARGIN + length) : null;
    }

    /** Libraries refuse data with unchecked exceptions. Inlay's own code must not. */
    private static boolean isFromLibrary(RuntimeException e) {
        return Arrays.stream(e.getStackTrace())
                .map(StackTraceElement::getClassName)
                .filter(name -> !name.startsWith("java.") && !name.startsWith("jdk."))
                .findFirst()
                .map(name -> !name.startsWith("dev.inlay."))
                .orElse(true);
    }

    private static byte[] compress(CompressionCodec codec, byte[] page) {
        return switch (codec) {
            case ZSTD -> compress(Compression.ZSTD, page);
            case SNAPPY -> compress(Compression.SNAPPY, page);
            case GZIP -> compress(Compression.GZIP, page);
            case LZ4_RAW -> compress(Compression.LZ4_RAW, page);
            case LZ4 -> {
                byte[] block = compress(Compression.LZ4_RAW, page);
                yield ByteBuffer.allocate(8 + block.length)
                        .putInt(page.length)
                        .putInt(block.length)
                        .put(block)
                        .array();
            }
            case BROTLI -> {
                // One block that is stored as it is, then an empty last one (RFC 7932, section 9.2).
                int header = (page.length - 1) << 4 | 1 << 20;
                yield ByteBuffer.allocate(page.length + 4)
                        .put(new byte[] {(byte) header, (byte) (header >> 8), (byte) (header >> 16)})
                        .put(page)
                        .put((byte) 3)
                        .array();
            }
            default -> page;
        };
    }

    private static byte[] compress(Compression compression, byte[] page) {
        byte[] out = new byte[Codecs.maxCompressedLength(compression, page.length)];
        return Arrays.copyOf(out, Codecs.compress(compression, page, 0, page.length, out, 0));
    }

    /** {@link Codecs} would reach only the first implementation of each codec that loads. */
    @SuppressWarnings("unchecked")
    private static List<CodecProvider> builtIn() {
        try {
            Method providers = Codecs.class.getDeclaredMethod("providers", CompressionCodec.class);
            providers.setAccessible(true);
            List<CodecProvider> all = new ArrayList<>();
            for (CompressionCodec codec : CompressionCodec.values()) {
                all.addAll((List<CodecProvider>) providers.invoke(null, codec));
            }
            return all;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
