package dev.inlay.reader.engine;

import dev.inlay.reader.predicate.RowRanges;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Spares a run the rows of one file that a summary can do without, judging by their bounds. Any thread may call it. */
public interface RowGroupScreen {
    /** Whether to read any of a row group that the filter's statistics have left. It is asked once for each. */
    boolean admits(RowGroupBounds rowGroup);

    /** Which rows of an admitted row group to read, if the filter leaves them too. Null stands for all. */
    default @Nullable RowRanges rowsToRead(RowGroupBounds rowGroup) throws IOException {
        return null;
    }
}
