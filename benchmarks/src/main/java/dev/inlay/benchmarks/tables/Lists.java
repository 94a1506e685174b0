package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;

/** Products with short lists, some null or empty, of which one has null elements. */
final class Lists implements Generator {
    static final Schema SCHEMA = Schema.of(
            required("id", Type.int64()),
            optional("tags", Type.list(Type.string())),
            optional("ratings", Type.list(Type.int32())),
            required("related", Type.listOfRequired(Type.int64())));

    private final Dice dice = new Dice(10);

    @Override
    public void addRow(long index, RowFiller row) {
        row.integer(index);
        row.nullIf(dice.chance(0.1)).repeated(dice.below(6), tag -> tag.string(dice.name(2000)));
        row.nullIf(dice.chance(0.05))
                .repeated(
                        (int) dice.exponential(5),
                        rating -> rating.nullIf(dice.chance(0.03)).integer(5 - dice.skewed(5)));
        row.repeated(dice.below(5), product -> product.integer(dice.skewed(5_000_000)));
    }
}
