package dev.inlay.reader.source;

import dev.inlay.io.InputFile;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.RowGroup;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One file of a {@link ScanSource}. Scans call it from any thread, and have only a few files open at a time. */
public interface SourceFile {
    /** Opens the file. The scan closes what it gets. */
    InputFile open() throws IOException;

    /** The footer if it has been read already; then a file that its statistics rule out is never opened. */
    default @Nullable FileMetadata metadata() {
        return null;
    }

    /** The row groups of {@code footer} that belong to the source, in file order. */
    default List<RowGroup> rowGroups(FileMetadata footer) throws IOException {
        return footer.rowGroups();
    }

    /**
     * Columns with one value for the whole file, such as partition columns: by top-level name, as vectors of one slot
     * in the source's type. They hide the file's own columns of these names.
     */
    default Map<String, ColumnVector> constants() {
        return Map.of();
    }

    /**
     * The rows that are not part of the table, such as deleted ones. A run of a scan asks once, when it comes to the file,
     * and fails if a position lies past the file's last row.
     */
    default SkippedRows skippedRows() throws IOException {
        return SkippedRows.NONE;
    }

    /** What a scan's column of file names holds for this file. By default it is the {@link InputFile#name()}. */
    default String name(FileMetadata footer) {
        return footer.fileName();
    }
}
