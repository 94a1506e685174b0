package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;

/** Texts of 2 KB on average and up to ten times that, not all of them ASCII. */
final class Documents implements Generator {
    static final Schema SCHEMA = Schema.of(required("id", Type.int64()), optional("body", Type.string()));

    private final Dice dice = new Dice(15);

    @Override
    public void addRow(long index, RowFiller row) {
        StringBuilder body = new StringBuilder();
        for (int length = 200 + (int) dice.exponential(1800); body.length() < length; ) {
            body.append(dice.word()).append(dice.chance(0.07) ? ". " : " ");
        }
        row.integer(index).string(body.toString());
    }
}
