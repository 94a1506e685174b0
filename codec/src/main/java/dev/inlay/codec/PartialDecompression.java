package dev.inlay.codec;

import dev.inlay.metadata.CompressionCodec;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decompresses the start of a page from the start of its stored bytes, with whichever provider the codec has. */
public final class PartialDecompression {
    /** The codec stops only after a block, and each holds about this much. */
    public static final int BLOCK_BYTES = ZstdFrame.LARGEST_BLOCK;

    private final byte[] in;
    private final ZstdFrame.Part part;

    private PartialDecompression(byte[] in, ZstdFrame.Part part) {
        this.in = in;
        this.part = part;
    }

    /** Whether a codec's pages can be decompressed in part. */
    public static boolean supports(CompressionCodec codec) {
        return codec == CompressionCodec.ZSTD;
    }

    /** Null if nothing can be had from these bytes. They are changed, so the whole page must then be read anew. */
    public static @Nullable PartialDecompression of(CompressionCodec codec, byte[] in, int offset, int length) {
        ZstdFrame.Part part = supports(codec) ? ZstdFrame.cut(in, offset, length) : null;
        return part == null ? null : new PartialDecompression(in, part);
    }

    /** The most bytes that it gives. */
    public long maxLength() {
        return part.maxContent();
    }

    /**
     * Decompresses into at most {@code length} bytes of {@code out}, and returns how many it wrote.
     *
     * @throws dev.inlay.CorruptFileException if the data is damaged, or holds more bytes
     */
    public int into(byte[] out, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, out.length);
        return Codecs.loaded(CompressionCodec.ZSTD)
                .decompress(in, part.start(), part.end() - part.start(), out, offset, length);
    }
}
