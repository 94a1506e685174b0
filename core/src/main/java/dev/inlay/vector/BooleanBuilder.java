package dev.inlay.vector;

import dev.inlay.schema.Field;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link BooleanVector}. */
final class BooleanBuilder extends VectorBuilder {

    private boolean[] values = {};

    BooleanBuilder(Field field, String path, BatchBuilder batch) {
        super(field, path, batch);
    }

    @Override
    public void appendBoolean(boolean value) {
        if (unknown) {
            throw wrongType(value);
        }
        put(value);
    }

    private void put(boolean value) {
        reserve(1);
        values[size++] = value;
    }

    @Override
    void resize(int slots) {
        values = Arrays.copyOf(values, slots);
    }

    @Override
    void appendEmpty() {
        put(false);
    }

    @Override
    void copyValues(ColumnVector vector, int from, int to) {
        reserve(to - from);
        System.arraycopy(((BooleanVector) vector).array(), from, values, size, to - from);
        size += to - from;
    }

    @Override
    BooleanVector build(long @Nullable [] validity) {
        return BooleanVector.of(values, size, validity);
    }
}
