package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.time.LocalDate;
import java.util.SplittableRandom;

/** A year of visits in no order but that of their ids, for partitioning and sorting. */
final class Visits implements Generator {
    static final Schema SCHEMA = Schema.of(
            required("id", Type.int64()),
            required("visit_date", Type.date()),
            required("visitor", Type.int32()),
            required("amount", Type.decimal(12, 2)),
            required("seconds", Type.float64()),
            required("category", Type.string()));

    private static final long FIRST_DAY = LocalDate.of(2025, 1, 1).toEpochDay();

    private final SplittableRandom random = new SplittableRandom(5);

    @Override
    public void addRow(long index, RowFiller row) {
        row.integer(index)
                .integer(FIRST_DAY + random.nextInt(365))
                .integer(random.nextInt(1_000_000))
                .integer(random.nextInt(100_000))
                .real(random.nextInt(6000) / 10.0)
                .string(Events.CATEGORIES.get(random.nextInt(Events.CATEGORIES.size())));
    }
}
