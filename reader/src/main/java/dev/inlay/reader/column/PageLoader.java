package dev.inlay.reader.column;

import dev.inlay.CorruptFileException;
import dev.inlay.codec.Codecs;
import dev.inlay.format.page.PageHeader;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.CompressionCodec;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;

/**
 * Reads, verifies and decompresses the pages of one file. Thread-safe.
 *
 * @param limit where the footer begins, and so where any page must have ended
 * @param loaded counts the pages
 */
public record PageLoader(InputFile input, long limit, PagePool pool, boolean checksums, AtomicLong loaded, Stop stop) {
    /** Asked before each page, since one batch can pass over any number of them, each with billions of values. */
    public interface Stop {
        /** Throws if the scan should not go on. */
        void check() throws IOException;
    }

    /** Enough for any header without statistics. */
    private static final int HEADER_GUESS = 128;

    public PageLoader withInput(InputFile other) {
        return new PageLoader(other, limit, pool, checksums, loaded, stop);
    }

    /** The header at {@code offset}, whose page is then known to end in time. {@code hint} is where it probably has. */
    PageHeader header(long offset, long hint) throws IOException {
        stop.check();
        long guess = hint > offset ? Math.min(HEADER_GUESS, hint - offset) : HEADER_GUESS;
        for (; offset < limit; guess *= 8) {
            int length = (int) Math.min(Math.min(guess, limit - offset), 1 << 30);
            byte[] bytes = pool.take(length);
            input.read(offset, bytes, 0, length);
            PageHeader header = PageHeader.parse(bytes, 0, length);
            pool.give(bytes);
            if (header != null && header.totalSize() <= Math.min(limit - offset, Integer.MAX_VALUE)) {
                return header;
            } else if (header != null || length < guess) {
                break;
            }
        }
        throw new CorruptFileException("The page runs past the end of the file's data");
    }

    /** Loads the page that starts at {@code offset} and has at most {@code size} bytes, header included. */
    Page load(long offset, int size, CompressionCodec codec) throws IOException {
        stop.check();
        byte[] stored = pool.take(size);
        input.read(offset, stored, 0, size);
        loaded.incrementAndGet();
        PageHeader header = PageHeader.parse(stored, 0, size);
        if (header == null || header.totalSize() > size) {
            throw new CorruptFileException("The page is longer than the " + size + " bytes that it has room for");
        }
        int body = header.headerSize();
        if (checksums && header.hasCrc()) {
            CRC32 crc = new CRC32();
            crc.update(stored, body, header.compressedSize());
            if ((int) crc.getValue() != header.crc()) {
                throw new CorruptFileException("The page does not match its checksum");
            }
        }
        if (codec == CompressionCodec.UNCOMPRESSED || !header.compressed()) {
            return new Page(header, stored, body, body + header.compressedSize(), pool);
        }
        int levels = header.repetitionBytes() + header.definitionBytes();
        if (header.uncompressedSize() - levels
                > Codecs.maxDecompressedLength(codec, header.compressedSize() - levels)) {
            throw new CorruptFileException("The page claims " + header.uncompressedSize() + " bytes, more than "
                    + header.compressedSize() + " bytes of " + codec + " can hold");
        }
        byte[] data = pool.take(header.uncompressedSize());
        System.arraycopy(stored, body, data, 0, levels);
        Codecs.decompress(
                codec,
                stored,
                body + levels,
                header.compressedSize() - levels,
                data,
                levels,
                header.uncompressedSize() - levels);
        pool.give(stored);
        return new Page(header, data, 0, header.uncompressedSize(), pool);
    }
}
