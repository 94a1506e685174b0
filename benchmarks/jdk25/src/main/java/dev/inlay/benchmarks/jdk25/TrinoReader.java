package dev.inlay.benchmarks.jdk25;

import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.Condition;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.benchmarks.engines.Condition.Equal;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.Reader;
import io.airlift.compress.v3.zstd.ZstdNativeDecompressor;
import io.airlift.slice.Slices;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.reader.ParquetReader;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Trino's reader, which has one thread. */
public final class TrinoReader implements Reader {
    @Override
    public Operation read(Path file, Query query) {
        if (!ZstdNativeDecompressor.isEnabled()) {
            System.err.println("Trino's native codecs do not load here, so it runs slower than it can");
        }
        Map<String, Type> types = new LinkedHashMap<>();
        query.touched().forEach(field -> types.put(field.name(), TrinoTypes.of(field)));
        Map<String, Domain> conditions = new HashMap<>();
        query.where().forEach(condition -> conditions.put(condition.field().name(), domain(condition)));
        return () -> {
            try (ParquetDataSource source = TrinoFile.source(file);
                    ParquetReader reader = TrinoFile.reader(source, types, conditions)) {
                TrinoPages pages = new TrinoPages(query);
                for (SourcePage page = reader.nextPage(); page != null; page = reader.nextPage()) {
                    pages.add(page);
                }
                return pages.checksum();
            }
        };
    }

    private static Domain domain(Condition condition) {
        Type type = TrinoTypes.of(condition.field());
        return switch (condition) {
            case Equal equal -> Domain.singleValue(type, Slices.utf8Slice(equal.text()));
            case Between range ->
                Domain.create(ValueSet.ofRanges(Range.range(type, range.min(), true, range.max(), true)), false);
        };
    }
}
