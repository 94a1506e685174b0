package dev.inlay.format.write;

import dev.inlay.metadata.SortingColumn;
import java.util.List;

/**
 * What a footer will say about a row group.
 *
 * @param chunks one for each of the schema's columns, in their order
 */
public record WrittenRowGroup(long rowCount, List<WrittenChunk> chunks, List<SortingColumn> sortingColumns) {}
