package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;

/** Vectors of about unit length, as lists in which nothing is null though anything may be, as Arrow's writers declare. */
final class Embeddings implements Generator {
    static final Schema SCHEMA =
            Schema.of(required("id", Type.int64()), optional("embedding", Type.list(Type.float32())));

    private static final int DIMENSIONS = 384;

    private final Dice dice = new Dice(14);

    @Override
    public void addRow(long index, RowFiller row) {
        row.integer(index).repeated(DIMENSIONS, vector -> vector.single((float) (dice.bell() / Math.sqrt(DIMENSIONS))));
    }
}
