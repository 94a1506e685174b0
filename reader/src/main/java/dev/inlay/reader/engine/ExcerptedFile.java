package dev.inlay.reader.engine;

import dev.inlay.format.footer.FooterExcerpt;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.source.SourceFile;
import java.util.List;

/** A file of which a scan needs only part of the footer. */
public interface ExcerptedFile extends SourceFile {
    FooterExcerpt excerpt();

    /** The row number at which the row groups of the excerpt start. */
    long firstRow();

    /** As {@link #rowGroups}, for a footer that was read from the excerpt. */
    List<RowGroup> chosenOf(FileMetadata footer);
}
