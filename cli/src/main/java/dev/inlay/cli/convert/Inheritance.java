package dev.inlay.cli.convert;

import dev.inlay.dataset.rewrite.FooterMerge;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Schema;
import dev.inlay.writer.WriteOptions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the input files pass on to the new ones beside their rows.
 *
 * @param footers null unless the input is Parquet
 */
record Inheritance(@Nullable FooterMerge footers, List<ColumnPath> bloomFilters) {
    static final Inheritance NONE = new Inheritance(null, List.of());

    /** The key/value metadata for files of this schema. */
    Map<String, @Nullable String> keyValues(Schema stored) {
        return footers == null ? Map.of() : footers.keyValues(stored);
    }

    /** Numbers outside their type are kept as a Parquet file stored them. */
    WriteOptions options() {
        WriteOptions options = WriteOptions.defaults().withRangeChecks(footers == null);
        for (ColumnPath column : bloomFilters) {
            options = options.withBloomFilter(column);
        }
        return options;
    }
}
