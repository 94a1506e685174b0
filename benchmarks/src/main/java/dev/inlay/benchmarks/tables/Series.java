package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;

/** What the delta encodings are for: rising times and counters, a wandering level, and sorted keys. */
final class Series implements Generator {
    static final Schema SCHEMA = Schema.of(
            required("taken_at", Type.localTimestamp(TimeUnit.MICROS)),
            required("bytes_sent", Type.int64()),
            optional("queue_length", Type.int32()),
            required("object_key", Type.string()));

    private final Dice dice = new Dice(20);
    private long time = 1_735_689_600_000_000L;
    private long bytes;
    private long queue = 1000;

    @Override
    public void addRow(long index, RowFiller row) {
        time += (long) dice.exponential(20_000);
        bytes += dice.skewed(1 << 16);
        queue = Math.abs(queue + dice.below(21) - 10);
        row.integer(time).integer(bytes).nullIf(dice.chance(0.01)).integer(queue);
        row.string("logs/" + (1000 + index / 5000) + "/part-" + (10_000_000 + 7 * index + dice.below(7)));
    }
}
