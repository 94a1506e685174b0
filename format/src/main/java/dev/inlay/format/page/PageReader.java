package dev.inlay.format.page;

import dev.inlay.CorruptFileException;
import dev.inlay.ParquetException;
import dev.inlay.codec.Codecs;
import dev.inlay.codec.jni.NativeLz4;
import dev.inlay.codec.jni.NativeSnappy;
import dev.inlay.codec.jni.NativeZstd;
import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.metadata.PageType;
import java.io.IOException;

/**
 * The one place that reads the pages of a column chunk from a file, as {@link PageWriter} is the one that frames them.
 * A page is named by its ordinal: its position among the chunk's data pages, or {@link #DICTIONARY}. Thread-safe.
 */
public record PageReader(ThriftColumnChunk chunk, InputFile file, Buffers buffers) {
    /** The ordinal of a chunk's dictionary page. */
    public static final int DICTIONARY = -1;

    /** Enough for any header without statistics. */
    private static final int HEADER_GUESS = 128;

    /** Never loaded. Tools that shrink a jar keep only the classes that code refers to, which services are not. */
    @SuppressWarnings("unused")
    private record NativeCodecs(NativeZstd zstd, NativeSnappy snappy, NativeLz4 lz4) {}

    /** Where the arrays for headers and bodies come from. */
    public interface Buffers {
        /** An array of at least {@code size} bytes. */
        byte[] take(int size);

        /** Takes back an array that is no longer used. */
        void give(byte[] array);
    }

    /** Receives the headers of a chunk's pages in order, of whatever type they are. */
    public interface Visitor {
        void visit(long offset, PageHeader header) throws IOException;
    }

    /** A page's levels and values, decompressed, from {@code start} up to {@code end} of an array from the buffers. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Body(PageHeader header, byte[] data, int start, int end) {}

    /** No memory budget counts these arrays, so a damaged header must not ask for a large one. */
    private static final class HeaderBuffers implements Buffers {
        private static final int LARGEST = 32 << 20;

        @Override
        public byte[] take(int size) {
            if (size > LARGEST) {
                throw new CorruptFileException("The page header is too long to be read without a scan");
            }
            return new byte[size];
        }

        @Override
        public void give(byte[] array) {}
    }

    /** A reader of headers alone. */
    public static PageReader ofHeaders(ThriftColumnChunk chunk, InputFile file) {
        return new PageReader(chunk, file, new HeaderBuffers());
    }

    /**
     * Steps from header to header until the data pages hold the chunk's values, since its stated size may be wrong.
     *
     * @param readAhead how many bytes to ask of the file at once, so that one slow request serves many headers; or 0
     */
    public void walk(int readAhead, Visitor visitor) throws IOException {
        boolean repeated = chunk.column().maxRepetitionLevel() > 0;
        LoadedRange ahead = null;
        long offset = chunk.offset();
        for (long left = repeated ? chunk.valueCount() : chunk.rowGroup().rowCount(); left > 0; ) {
            int length = (int) Math.min(readAhead, chunk.limit() - offset);
            if (length > 0 && (ahead == null || !ahead.holds(offset, Math.min(length, HEADER_GUESS)))) {
                ahead = LoadedRange.read(file, offset, length);
            }
            PageHeader header;
            try {
                header = readHeader(ahead == null ? file : ahead, offset);
            } catch (ParquetException e) {
                throw e.at("page at offset " + offset);
            }
            visitor.visit(offset, header);
            left -= header.type().isData() ? header.valueCount() : 0;
            offset += header.totalSize();
        }
    }

    /** The header at {@code offset}, whose page is then known to end before the footer. */
    public PageHeader readHeader(long offset) throws IOException {
        return readHeader(file, offset);
    }

    private PageHeader readHeader(InputFile source, long offset) throws IOException {
        long room = chunk.limit() - offset;
        // The first read stays inside the chunk, since a scan may have fetched no more than that.
        long inChunk = chunk.offset() + chunk.compressedSize() - offset;
        long guess = inChunk > 0 ? Math.min(HEADER_GUESS, inChunk) : HEADER_GUESS;
        long most = Math.min(room, 1 << 30);
        PageHeader header = null;
        for (int length = 0; header == null && length < most; guess *= 8) {
            length = (int) Math.min(guess, most);
            byte[] bytes = buffers.take(length);
            source.read(offset, bytes, 0, length);
            header = PageHeader.parse(bytes, 0, length);
            buffers.give(bytes);
        }
        if (header != null && header.totalSize() <= Math.min(room, Integer.MAX_VALUE)) {
            return header;
        }
        throw new CorruptFileException("The page runs past the end of the file's data");
    }

    /** Reads, checks and decompresses the page that starts at {@code offset} and has at most {@code size} bytes. */
    public Body read(int ordinal, long offset, int size, boolean verifyChecksum) throws IOException {
        byte[] stored = buffers.take(size);
        file.read(offset, stored, 0, size);
        PageHeader header = PageHeader.parse(stored, 0, size);
        if (header == null || header.totalSize() > size) {
            throw new CorruptFileException("The page is longer than the " + size + " bytes that it has room for");
        } else if (ordinal == DICTIONARY
                ? header.type() != PageType.DICTIONARY_PAGE
                : !header.type().isData()) {
            throw new CorruptFileException("A " + header.type() + " stands where " + name(ordinal) + " should");
        }
        int start = header.headerSize();
        if (verifyChecksum
                && header.hasCrc()
                && PageWriter.checksum(stored, start, header.compressedSize()) != header.crc()) {
            throw new CorruptFileException("The page does not match its checksum");
        }
        return chunk.codec() == CompressionCodec.UNCOMPRESSED || !header.compressed()
                ? new Body(header, stored, start, start + header.compressedSize())
                : decompress(header, stored);
    }

    private Body decompress(PageHeader header, byte[] stored) {
        CompressionCodec codec = chunk.codec();
        int levels = header.repetitionBytes() + header.definitionBytes();
        int size = header.compressedSize() - levels;
        int rawSize = header.uncompressedSize() - levels;
        if (rawSize > Codecs.maxDecompressedLength(codec, size)) {
            throw new CorruptFileException("The page claims " + header.uncompressedSize() + " bytes, more than "
                    + header.compressedSize() + " bytes of " + codec + " can hold");
        }
        byte[] data = buffers.take(header.uncompressedSize());
        System.arraycopy(stored, header.headerSize(), data, 0, levels);
        Codecs.decompress(codec, stored, header.headerSize() + levels, size, data, levels, rawSize);
        buffers.give(stored);
        return new Body(header, data, 0, header.uncompressedSize());
    }

    static String name(int ordinal) {
        return ordinal == DICTIONARY ? "the dictionary page" : "data page " + ordinal;
    }
}
