package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.util.SplittableRandom;

/** Columns on which a filter's selectivity is known beforehand, and some to select. */
final class Samples implements Generator {
    static final int RANGE = 1_000_000;
    static final Schema SCHEMA = Schema.of(
            required("token", Type.int64()),
            required("clustered", Type.int32()),
            required("scattered", Type.int32()),
            required("amount", Type.float64()),
            required("category", Type.string()));

    private final SplittableRandom random = new SplittableRandom(4);
    private final long rows;

    Samples(long rows) {
        this.rows = rows;
    }

    @Override
    public void addRow(long index, RowFiller row) {
        row.integer(random.nextLong() << 1)
                .integer(index * RANGE / rows)
                .integer(random.nextInt(RANGE))
                .real(random.nextInt(10_000) / 100.0)
                .string(Events.CATEGORIES.get(random.nextInt(Events.CATEGORIES.size())));
    }
}
