package dev.inlay.writer.internal;

import dev.inlay.io.InputFile;
import dev.inlay.metadata.RowGroup;
import java.io.IOException;

/** What every batch writer from {@code ParquetWriter} can also do. A failure here fails the writer, as in a write. */
public interface FileControl {
    long rowCount();

    /** The bytes of the row groups that have ended. */
    long writtenBytes();

    /** The memory that the writer holds, nearly all of which {@link #endRowGroup()} gives up. */
    long bufferedBytes();

    /**
     * Whether the file would have about this size if it ended now: at least seven eighths of it. The answer does not
     * depend on timing, and is cheap enough to ask for after every batch.
     */
    boolean hasReached(long fileBytes) throws IOException;

    /** Writes out the buffered rows, if any, and frees their memory. */
    void endRowGroup() throws IOException;

    /** Whether the row group has exactly this file's columns, in chunks whose bytes would mean the same here. */
    boolean canAppend(RowGroup group);

    /**
     * Ends the current row group, then copies one from {@code source} without decoding it, with its statistics, page
     * indexes, bloom filters and sort order. One without rows is left out.
     *
     * @throws IllegalArgumentException unless {@link #canAppend}; the writer stays usable
     */
    void append(InputFile source, RowGroup group) throws IOException;
}
