package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.util.stream.IntStream;

/** Twelve booleans, from nearly always false to nearly always true. Every third has 10% nulls. */
final class Flags implements Generator {
    private static final double[] SHARES = {0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.5, 0.7, 0.9, 0.99, 0.999};
    static final Schema SCHEMA = Schema.of(IntStream.range(0, SHARES.length)
            .mapToObj(i -> required("flag_" + i, Type.bool()).withNullable(i % 3 == 0))
            .toList());

    private final Dice dice = new Dice(18);

    @Override
    public void addRow(long index, RowFiller row) {
        for (int i = 0; i < SHARES.length; i++) {
            row.nullIf(i % 3 == 0 && dice.chance(0.1)).bool(dice.chance(SHARES[i]));
        }
    }
}
