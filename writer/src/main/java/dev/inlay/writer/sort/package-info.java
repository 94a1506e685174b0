/**
 * Holds more rows than memory has room for, by partition or in order, for writers of files, datasets and tables. It knows
 * batches and temporary files, and nothing of Parquet files. {@code dev.inlay.writer.RowOrder} makes the sorters.
 */
@NullMarked
package dev.inlay.writer.sort;

import org.jspecify.annotations.NullMarked;
