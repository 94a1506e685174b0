package dev.inlay.metadata;

/**
 * One key of the order that a writer claims for a row group.
 *
 * @param columnIndex the position in {@link dev.inlay.schema.Schema#columns()}
 */
public record SortingColumn(int columnIndex, boolean descending, boolean nullsFirst) {}
