package dev.inlay.vector;

import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link FloatVector} or a {@link DoubleVector}. */
final class FloatingBuilder extends VectorBuilder {

    private final Kind kind;
    private float[] floats = {};
    private double[] doubles = {};

    FloatingBuilder(Field field, String path, BatchBuilder batch) {
        super(field, path, batch);
        kind = ((PrimitiveType) field.type()).kind();
    }

    @Override
    public void appendFloat(float value) {
        if (kind == Kind.DOUBLE) {
            appendDouble(value);
        } else if (unknown || (kind == Kind.FLOAT16 && !same(Float16.toFloat(Float16.toBits(value)), value))) {
            throw doesNotFit(value);
        } else {
            putFloat(value);
        }
    }

    @Override
    public void appendDouble(double value) {
        if (kind == Kind.DOUBLE && !unknown) {
            putDouble(value);
        } else if (!unknown && same((float) value, value)) {
            appendFloat((float) value);
        } else {
            throw doesNotFit(value);
        }
    }

    @Override
    public void appendDecimal(BigDecimal value) {
        double nearest = value.doubleValue();
        if (Double.isInfinite(nearest) || new BigDecimal(nearest).compareTo(value) != 0) {
            throw doesNotFit(value);
        }
        appendDouble(nearest);
    }

    private static boolean same(double a, double b) {
        return Double.compare(a, b) == 0;
    }

    private void putFloat(float value) {
        reserve(1);
        floats[size++] = value;
    }

    private void putDouble(double value) {
        reserve(1);
        doubles[size++] = value;
    }

    @Override
    void resize(int slots) {
        doubles = kind == Kind.DOUBLE ? Arrays.copyOf(doubles, slots) : doubles;
        floats = kind == Kind.DOUBLE ? floats : Arrays.copyOf(floats, slots);
    }

    @Override
    void appendEmpty() {
        if (kind == Kind.DOUBLE) {
            putDouble(0);
        } else {
            putFloat(0);
        }
    }

    @Override
    void copyValues(ColumnVector vector, int from, int to) {
        reserve(to - from);
        Object values = kind == Kind.DOUBLE ? ((DoubleVector) vector).array() : ((FloatVector) vector).array();
        System.arraycopy(values, from, kind == Kind.DOUBLE ? doubles : floats, size, to - from);
        size += to - from;
    }

    @Override
    ColumnVector build(long @Nullable [] validity) {
        return kind == Kind.DOUBLE ? DoubleVector.of(doubles, size, validity) : FloatVector.of(floats, size, validity);
    }
}
