package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.util.List;
import java.util.stream.IntStream;

/** Sixteen columns of four types, in which nine values of ten are null, at random. */
final class Sparse implements Generator {
    private static final List<Type> TYPES = List.of(Type.int32(), Type.int64(), Type.float64(), Type.string());
    private static final int OF_EACH_TYPE = 4;
    static final Schema SCHEMA = Schema.of(IntStream.range(0, OF_EACH_TYPE * TYPES.size())
            .mapToObj(i -> optional("feature_" + i, TYPES.get(i % TYPES.size())))
            .toList());

    private final Dice dice = new Dice(17);

    @Override
    public void addRow(long index, RowFiller row) {
        for (int i = 0; i < OF_EACH_TYPE; i++) {
            row.nullIf(dice.chance(0.9)).integer(dice.below(100));
            row.nullIf(dice.chance(0.9)).integer(dice.bits() >>> 24);
            row.nullIf(dice.chance(0.9)).real(dice.below(10_000) / 100.0);
            row.nullIf(dice.chance(0.9)).string(Events.CATEGORIES.get(dice.below(Events.CATEGORIES.size())));
        }
    }
}
