package dev.inlay.cli.convert;

import dev.inlay.schema.ColumnPath;
import dev.inlay.writer.WriteOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the input files pass on to the new ones beside their rows.
 *
 * @param columns those that the metadata describes; none once their types have changed
 * @param valuesAsStored whether numbers outside their type are kept, as they are from Parquet files
 */
record Inheritance(
        Map<String, @Nullable String> keyValues,
        List<ColumnPath> bloomFilters,
        List<String> columns,
        boolean valuesAsStored) {
    static final Inheritance NONE = new Inheritance(Map.of(), List.of(), List.of(), false);

    /** Metadata in which other engines repeat the schema, and which they trust over the file's. */
    private static final Set<String> SCHEMA_KEYS = Set.of(
            "ARROW:schema",
            "org.apache.spark.sql.parquet.row.metadata",
            "parquet.avro.schema",
            "avro.schema",
            "pandas");

    Inheritance retyped() {
        return new Inheritance(keyValues, bloomFilters, List.of(), valuesAsStored);
    }

    /** The options for files that hold these columns. */
    WriteOptions options(List<String> stored) {
        Map<String, @Nullable String> kept = new LinkedHashMap<>(keyValues);
        if (!stored.equals(columns)) {
            kept.keySet().removeAll(SCHEMA_KEYS);
        }
        WriteOptions options = WriteOptions.defaults().withMetadata(kept).withRangeChecks(!valuesAsStored);
        for (ColumnPath column : bloomFilters) {
            options = options.withBloomFilter(column);
        }
        return options;
    }
}
