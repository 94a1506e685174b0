package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;

/** Requests with structs two deep, which may be null at either depth. */
final class Structs implements Generator {
    private static final Type ADDRESS = Type.struct(optional("city", Type.string()), optional("zip", Type.int32()));
    static final Schema SCHEMA = Schema.of(
            required("id", Type.int64()),
            optional(
                    "account",
                    Type.struct(
                            required("id", Type.int64()),
                            optional("plan", Type.string()),
                            optional("address", ADDRESS))),
            optional("place", Type.struct(required("lat", Type.float64()), required("lon", Type.float64()))),
            required("device", Type.struct(optional("os", Type.string()), optional("build", Type.int32()))));

    private final Dice dice = new Dice(12);

    @Override
    public void addRow(long index, RowFiller row) {
        row.integer(index);
        row.nullIf(dice.chance(0.15))
                .struct(account -> account.integer(dice.skewed(2_000_000))
                        .string(dice.name(4))
                        .nullIf(dice.chance(0.3))
                        .struct(address -> address.string(dice.name(3000))
                                .nullIf(dice.chance(0.05))
                                .integer(10_000 + dice.below(20_000))));
        row.nullIf(dice.chance(0.4)).struct(place -> place.real(degrees(48)).real(degrees(11)));
        row.struct(
                device -> device.string(dice.name(8)).nullIf(dice.chance(0.1)).integer(dice.skewed(300)));
    }

    private double degrees(double middle) {
        return Math.rint((middle + 3 * dice.bell()) * 1e5) / 1e5;
    }
}
