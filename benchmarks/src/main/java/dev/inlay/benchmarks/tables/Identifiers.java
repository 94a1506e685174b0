package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.util.UUID;

/** Short strings that hardly ever repeat. */
final class Identifiers implements Generator {
    static final Schema SCHEMA = Schema.of(
            required("uuid", Type.string()), optional("email", Type.string()), optional("url", Type.string()));

    private final Dice dice = new Dice(16);

    @Override
    public void addRow(long index, RowFiller row) {
        row.string(new UUID(dice.bits(), dice.bits()).toString());
        row.nullIf(dice.chance(0.05))
                .string(dice.name(5000) + "." + dice.name(20_000) + dice.below(100) + "@" + dice.name(200)
                        + ".example");
        row.string("https://" + dice.name(1000) + ".example/" + dice.word() + "/" + dice.below(10_000_000));
    }
}
