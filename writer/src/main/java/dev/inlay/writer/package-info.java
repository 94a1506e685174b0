/**
 * Writes Parquet files; start at {@link dev.inlay.writer.ParquetWriter}. This package cuts rows into row groups and lays
 * out the file. It never reads one.
 */
@NullMarked
package dev.inlay.writer;

import org.jspecify.annotations.NullMarked;
