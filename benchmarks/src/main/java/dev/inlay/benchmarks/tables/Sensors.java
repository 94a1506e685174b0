package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;

/** What BYTE_STREAM_SPLIT is for: floats and doubles that drift, with noise in all their digits. */
final class Sensors implements Generator {
    static final Schema SCHEMA = Schema.of(
            required("temperature", Type.float32()),
            optional("humidity", Type.float32()),
            required("pressure", Type.float64()),
            required("vibration", Type.float64()));

    private final Dice dice = new Dice(21);
    private double drift;

    @Override
    public void addRow(long index, RowFiller row) {
        drift = 0.9999 * drift + 0.02 * dice.bell();
        row.single((float) (20 + 3 * drift + 0.05 * dice.bell()));
        row.nullIf(dice.chance(0.02)).single((float) (55 - 5 * drift + dice.bell()));
        row.real(1013 + 4 * drift + 0.01 * dice.bell()).real(dice.bell());
    }
}
