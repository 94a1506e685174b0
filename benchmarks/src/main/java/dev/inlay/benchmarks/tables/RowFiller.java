package dev.inlay.benchmarks.tables;

import dev.inlay.schema.Field;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.VectorBuilder;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Fills fields from left to right, and then starts over: those of a row, a struct, a map's entry or a list's element. */
final class RowFiller {
    private final VectorBuilder[] fields;
    private final RowFiller[] children;
    private int next;
    private boolean skip;

    RowFiller(BatchBuilder batch) {
        this(batch.schema().fields(), batch::column);
    }

    private RowFiller(List<Field> declared, IntFunction<VectorBuilder> builders) {
        fields = new VectorBuilder[declared.size()];
        children = new RowFiller[declared.size()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = builders.apply(i);
            children[i] = new RowFiller(declared.get(i).type().children(), fields[i]::child);
        }
    }

    /** Makes the next value null if {@code absent}. */
    RowFiller nullIf(boolean absent) {
        skip = absent;
        return this;
    }

    RowFiller bool(boolean value) {
        return put(field -> field.appendBoolean(value));
    }

    /** An integer as it is stored: days for a date, the unscaled value for a decimal. */
    RowFiller integer(long value) {
        return put(field -> field.appendStored(value));
    }

    RowFiller single(float value) {
        return put(field -> field.appendFloat(value));
    }

    RowFiller real(double value) {
        return put(field -> field.appendDouble(value));
    }

    RowFiller decimal(BigDecimal value) {
        return put(field -> field.appendDecimal(value));
    }

    RowFiller string(String value) {
        return put(field -> field.appendString(value));
    }

    RowFiller struct(Consumer<RowFiller> contents) {
        return repeated(1, contents);
    }

    /** A list or a map, to which each call of {@code entry} adds one element, or one key and its value. */
    RowFiller repeated(int count, Consumer<RowFiller> entry) {
        return put(field -> {
            for (int i = 0; i < count; i++) {
                entry.accept(children[next]);
            }
            field.endValue();
        });
    }

    private RowFiller put(Consumer<VectorBuilder> value) {
        if (skip) {
            fields[next].appendNull();
        } else {
            value.accept(fields[next]);
        }
        next = next + 1 == fields.length ? 0 : next + 1;
        return nullIf(false);
    }
}
