package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.util.List;
import java.util.stream.IntStream;

/** Measurements with labels and metrics under keys that vary from row to row. */
final class Maps implements Generator {
    static final Schema SCHEMA = Schema.of(
            required("id", Type.int64()),
            optional("labels", Type.map(Type.string(), Type.string())),
            optional("metrics", Type.map(Type.string(), Type.float64())));

    private static final List<String> KEYS =
            IntStream.range(0, 40).mapToObj(i -> "attribute_" + i).toList();

    private final Dice dice = new Dice(11);
    private int key;

    @Override
    public void addRow(long index, RowFiller row) {
        row.integer(index);
        key = -1;
        row.repeated(2 + dice.below(7), label -> label.string(nextKey()).string(dice.name(5000)));
        key = -1;
        row.nullIf(dice.chance(0.1))
                .repeated(
                        dice.below(7),
                        metric -> metric.string(nextKey())
                                .nullIf(dice.chance(0.02))
                                .real(Math.rint(dice.exponential(5000)) / 100));
    }

    /** Keys ascend within a map, so none comes twice. */
    private String nextKey() {
        key += 1 + dice.skewed(5);
        return KEYS.get(key);
    }
}
