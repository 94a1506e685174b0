package dev.inlay.format.page;

import dev.inlay.LimitExceededException;
import dev.inlay.schema.Column;
import java.util.zip.CRC32;

/**
 * The one place that turns the pages of a column chunk into the bytes that a file stores, as {@link PageReader} is the one
 * that reads them. Pages come in their order in the chunk, from one thread at a time.
 */
public final class PageWriter {
    /** A page as a file stores it: all of {@code header}, and then the first {@code length} bytes of {@code body}. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Frame(byte[] header, byte[] body, int length) {
        public int size() {
            return header.length + length;
        }
    }

    private final int rowGroup;
    private final Column column;
    private int dataPages;

    public PageWriter(int rowGroup, Column column) {
        this.rowGroup = rowGroup;
        this.column = column;
    }

    /** Gives the next page its checksum. {@code body} is compressed already, and is kept. */
    public Frame frame(PageHeader header, byte[] body) {
        int ordinal = header.type().isData() ? dataPages++ : PageReader.DICTIONARY;
        int length = header.compressedSize();
        byte[] headerBytes = header.toBytes(true, checksum(body, 0, length));
        if (length > Integer.MAX_VALUE - headerBytes.length) {
            throw new LimitExceededException("With its header, the page passes 2 GB")
                    .at("row group " + rowGroup + ", column " + column + ", " + PageReader.name(ordinal));
        }
        return new Frame(headerBytes, body, length);
    }

    /** The CRC-32 of a body as it is stored. */
    static int checksum(byte[] body, int start, int length) {
        CRC32 crc = new CRC32();
        crc.update(body, start, length);
        return (int) crc.getValue();
    }
}
