package dev.inlay.reader.summary;

import org.jspecify.annotations.Nullable;

/**
 * The group of each of a batch's rows.
 *
 * @param groups for each run or, if there are no runs, for each row
 * @param runStarts the row at which each run of rows of one group starts, and then the row count
 * @param groupCount how many groups there are so far, in all batches
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record GroupedRows(int rowCount, int[] groups, int @Nullable [] runStarts, int groupCount) {}
