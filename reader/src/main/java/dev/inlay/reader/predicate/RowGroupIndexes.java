package dev.inlay.reader.predicate;

import dev.inlay.format.ColumnIndex;
import dev.inlay.format.OffsetIndex;
import dev.inlay.metadata.RowGroup;
import dev.inlay.schema.Column;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a file holds about a row group besides its data pages. Each method returns null for what is absent or not worth
 * reading, and may be asked more than once.
 */
public interface RowGroupIndexes {
    RowGroup rowGroup();

    /** False only if the chunk has a bloom filter, and that has none of the hashes. */
    boolean mightContainAny(Column column, long[] hashes) throws IOException;

    /** The chunk's dictionary in the column's layout, but only if all its data pages use it. */
    @Nullable
    ColumnVector dictionary(Column column) throws IOException;

    @Nullable
    ColumnIndex columnIndex(Column column) throws IOException;

    @Nullable
    OffsetIndex offsetIndex(Column column) throws IOException;
}
