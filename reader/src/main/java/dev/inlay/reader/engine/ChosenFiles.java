package dev.inlay.reader.engine;

import dev.inlay.reader.source.ScanSource;
import dev.inlay.schema.Schema;
import dev.inlay.vector.ColumnVector;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The files of a source that hold chosen rows. */
record ChosenFiles(ScanSource whole, List<ChosenRows> files) implements ScanSource {
    @Override
    public Schema schema() {
        return whole.schema();
    }

    @Override
    public boolean isSchemaExplicit() {
        return whole.isSchemaExplicit();
    }

    @Override
    public boolean hasStrictFieldIds() {
        return whole.hasStrictFieldIds();
    }

    @Override
    public Listing list(Predicate<Map<String, ColumnVector>> mayMatch) {
        return new Listing(files, 0);
    }
}
