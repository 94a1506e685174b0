package dev.inlay.cli.demo;

import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import java.time.LocalDate;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A year of made-up orders, in the order they were placed. It keeps its own answer to {@link #QUESTION}. */
final class Orders {
    static final Schema SCHEMA = Schema.of(
            Field.required("id", Type.int64()),
            Field.required("day", Type.date()),
            Field.required("customer", Type.int32()),
            Field.required("country", Type.string()),
            Field.required("status", Type.string()),
            Field.required("amount", Type.decimal(12, 2)));

    static final String QUESTION = "day >= '2025-12-24' AND country = 'IT' AND amount > 1000";

    private static final int NEW_YEAR = (int) LocalDate.of(2025, 1, 1).toEpochDay();
    private static final int CHRISTMAS_EVE = (int) LocalDate.of(2025, 12, 24).toEpochDay();
    private static final BinaryVector COUNTRIES =
            BinaryVector.ofStrings("US", "DE", "FR", "IT", "ES", "GB", "JP", "BR", "IN", "NL", "SE", "PL");
    private static final int ITALY = 3;
    private static final BinaryVector STATUSES = BinaryVector.ofStrings("delivered", "shipped", "paid", "returned");
    private static final int BATCH_ROWS = 8192;

    private final SplittableRandom random = new SplittableRandom(42);
    private final long total;
    private final long[] ids = new long[BATCH_ROWS];
    private final int[] days = new int[BATCH_ROWS];
    private final int[] customers = new int[BATCH_ROWS];
    private final int[] countries = new int[BATCH_ROWS];
    private final int[] statuses = new int[BATCH_ROWS];
    private final long[] cents = new long[BATCH_ROWS];
    private long made;
    private long matches;
    private long matchingCents;

    /** How many rows a scan gave, and the sum of their amounts. */
    record Answer(long rows, long cents) {}

    Orders(long total) {
        this.total = total;
    }

    /** The next batch, which reuses the last one's arrays, or null at the end. */
    @Nullable
    Batch next() {
        int rows = (int) Math.min(BATCH_ROWS, total - made);
        for (int i = 0; i < rows; i++) {
            generate(i);
        }
        return rows == 0
                ? null
                : Batch.of(
                        SCHEMA,
                        LongVector.of(ids, rows, null),
                        IntVector.of(days, rows, null),
                        IntVector.of(customers, rows, null),
                        BinaryVector.ofIds(COUNTRIES, countries, rows, null),
                        BinaryVector.ofIds(STATUSES, statuses, rows, null),
                        LongVector.of(cents, rows, null));
    }

    private void generate(int row) {
        days[row] = NEW_YEAR + (int) (365.0 * made / total);
        ids[row] = ++made;
        customers[row] = skewed(200_000);
        countries[row] = skewed(COUNTRIES.size());
        statuses[row] = skewed(STATUSES.size());
        cents[row] = 499 + 50L * skewed(3000);
        if (days[row] >= CHRISTMAS_EVE && countries[row] == ITALY && cents[row] > 100_000) {
            matches++;
            matchingCents += cents[row];
        }
    }

    /** A number below {@code bound}, more often small than large. */
    private int skewed(int bound) {
        double even = random.nextDouble();
        return (int) (even * even * bound);
    }

    Answer answer() {
        return new Answer(matches, matchingCents);
    }
}
