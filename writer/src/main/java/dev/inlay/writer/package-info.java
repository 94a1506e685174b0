/**
 * Writes Parquet files; start at {@link dev.inlay.writer.ParquetWriter}. This package keeps the life cycle of a writer, and
 * cuts rows into row groups. It never reads a file.
 */
@NullMarked
package dev.inlay.writer;

import org.jspecify.annotations.NullMarked;
