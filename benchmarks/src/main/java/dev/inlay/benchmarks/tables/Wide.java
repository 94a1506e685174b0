package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.util.List;
import java.util.stream.IntStream;

/** A table of features: thousands of columns of four types, with a few nulls. */
final class Wide implements Generator {
    private static final List<Type> TYPES = List.of(Type.int32(), Type.int64(), Type.float64(), Type.string());
    private static final int COLUMNS = 5000;
    static final Schema SCHEMA = Schema.of(IntStream.range(0, COLUMNS)
            .mapToObj(i -> optional("feature_" + i, TYPES.get(i % TYPES.size())))
            .toList());

    private final Dice dice = new Dice(23);

    @Override
    public void addRow(long index, RowFiller row) {
        for (int i = 0; i < COLUMNS; i += TYPES.size()) {
            row.nullIf(dice.chance(0.05)).integer(dice.below(100)).integer(dice.below(1_000_000));
            row.real(dice.below(10_000) / 100.0).string(Events.CATEGORIES.get(dice.below(Events.CATEGORIES.size())));
        }
    }
}
