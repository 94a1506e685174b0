/** Reads, writes and compacts folders of Parquet files, in the layout that Hive, Spark, DuckDB and pyarrow share. */
@NullMarked
package dev.inlay.dataset;

import org.jspecify.annotations.NullMarked;
