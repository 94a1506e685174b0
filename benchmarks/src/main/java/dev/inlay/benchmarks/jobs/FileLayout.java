package dev.inlay.benchmarks.jobs;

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
    /** parquet-java, ZSTD 3, row groups of half a million rows, for engines that give each to one thread. */
    GROUPED,
    /** parquet-java, ZSTD 3, row groups of half a million rows with a bloom filter on the first column. */
    BLOOM;

    String fileSuffix() {
        return "-" + name().toLowerCase(Locale.ROOT) + ".parquet";
    }

    /** The word in a case's name, which must not be a contender's too. */
    @Override
    public String toString() {
        return this == DUCKDB ? "by-duckdb" : name().toLowerCase(Locale.ROOT);
    }
}
