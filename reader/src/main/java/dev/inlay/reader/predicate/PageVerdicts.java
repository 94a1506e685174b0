package dev.inlay.reader.predicate;

/**
 * What page indexes prove about the rows of a row group.
 *
 * @param candidates the rows that may match; no other does
 * @param certain those of the candidates that do match
 */
public record PageVerdicts(RowRanges candidates, RowRanges certain) {}
