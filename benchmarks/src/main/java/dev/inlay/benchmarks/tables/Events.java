package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;

/** A narrow log of 30,000 events a day. */
final class Events implements Generator {
    static final Schema SCHEMA = Schema.of(
            required("id", Type.int64()),
            required("score", Type.float64()),
            required("event_date", Type.date()),
            required("category", Type.string()));

    static final List<String> CATEGORIES = List.of(
            "view",
            "click",
            "search",
            "scroll",
            "add_to_cart",
            "checkout",
            "purchase",
            "refund",
            "sign_up",
            "sign_in",
            "sign_out",
            "share");

    private static final long FIRST_DAY = LocalDate.of(2024, 1, 1).toEpochDay();

    private final SplittableRandom random = new SplittableRandom(3);

    @Override
    public void addRow(long index, RowFiller row) {
        row.integer(index)
                .real(random.nextDouble())
                .integer(FIRST_DAY + index / 30_000)
                .string(CATEGORIES.get(random.nextInt(CATEGORIES.size())));
    }
}
