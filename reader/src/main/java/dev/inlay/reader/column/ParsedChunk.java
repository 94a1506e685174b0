package dev.inlay.reader.column;

import dev.inlay.format.ColumnIndex;
import dev.inlay.format.OffsetIndex;
import org.jspecify.annotations.Nullable;

/**
 * What has been read and checked of a column chunk, other than its data pages. It refers to no scan, so later ones can
 * start from it. An index that has been read is null if the chunk has none that can be trusted.
 *
 * @param bytes about the memory that all this takes
 */
public record ParsedChunk(
        boolean offsetIndexRead,
        @Nullable OffsetIndex offsetIndex,
        boolean columnIndexRead,
        @Nullable ColumnIndex columnIndex,
        @Nullable PageDirectory directory,
        @Nullable Dictionary<?> dictionary,
        long bytes) {}
