package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.tables.Shapes;
import dev.inlay.benchmarks.tables.Table;
import java.util.Locale;

/** Who wrote an input file, and how. */
public enum FileLayout {
    /** parquet-java, one row group, ZSTD 3. */
    ZSTD,
    /** parquet-java, one row group, Snappy. */
    SNAPPY,
    /** parquet-java, one row group, uncompressed. */
    NONE,
    /** DuckDB's defaults with ZSTD 3: row groups of 122,880 rows and no page indexes. */
    DUCKDB,
    /** Polars' defaults with ZSTD 3: row groups of about 260,000 rows. */
    POLARS,
    /** Inlay with the FAST encoding policy, which Trino cannot read for its LZ4_RAW. */
    FAST,
    /** parquet-java, ZSTD 3, row groups of half a million rows, for engines that give each to one thread. */
    GROUPED,
    /** parquet-java, ZSTD 3, row groups of half a million rows with a bloom filter on the first column. */
    BLOOM,
    /** parquet-java, ZSTD 3, a row group for each of the table's batches. */
    BATCHED,
    /** parquet-java, one row group, ZSTD 3, V2 pages and no dictionaries: DELTA_BINARY_PACKED and DELTA_BYTE_ARRAY. */
    DELTA,
    /** As {@link #DELTA}, with BYTE_STREAM_SPLIT for floats and doubles. */
    SPLIT;

    /** The layout by parquet-java, with ZSTD, that a table is there to test. */
    static FileLayout of(Table table) {
        String name = table.name();
        return name.equals(Shapes.SERIES.name()) ? DELTA : name.equals(Shapes.SENSORS.name()) ? SPLIT : ZSTD;
    }

    boolean isByParquetJava() {
        return this != DUCKDB && this != POLARS && this != FAST;
    }

    String fileSuffix() {
        return "-" + name().toLowerCase(Locale.ROOT) + ".parquet";
    }

    /** The word in a case's name, which must not be a contender's too. */
    @Override
    public String toString() {
        return (this == DUCKDB || this == POLARS ? "by-" : "") + name().toLowerCase(Locale.ROOT);
    }
}
