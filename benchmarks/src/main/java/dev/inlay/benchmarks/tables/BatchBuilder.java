package dev.inlay.benchmarks.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Fills one batch, value after value and row after row. Strings lie end to end, without a dictionary. */
final class BatchBuilder {
    private final Schema schema;
    private final int rows;
    /** Integers, the bits of doubles, or the lengths of strings. */
    private final long[][] numbers;

    private final byte[][] text;
    private final int[] textSizes;
    private final boolean[][] nulls;
    private int row;
    private int column;

    BatchBuilder(Schema schema, int rows) {
        int columns = schema.fields().size();
        this.schema = schema;
        this.rows = rows;
        this.numbers = new long[columns][rows];
        this.text = new byte[columns][0];
        this.textSizes = new int[columns];
        this.nulls = new boolean[columns][rows];
    }

    /** Makes the next value null if {@code absent}. */
    BatchBuilder nullIf(boolean absent) {
        nulls[column][row] = absent;
        return this;
    }

    BatchBuilder integer(long value) {
        numbers[column][row] = nulls[column][row] ? 0 : value;
        if (++column == numbers.length) {
            column = 0;
            row++;
        }
        return this;
    }

    BatchBuilder real(double value) {
        return integer(Double.doubleToRawLongBits(value));
    }

    BatchBuilder string(String value) {
        byte[] bytes = (nulls[column][row] ? "" : value).getBytes(UTF_8);
        int size = textSizes[column];
        if (size + bytes.length > text[column].length) {
            text[column] = Arrays.copyOf(text[column], 2 * (size + bytes.length));
        }
        System.arraycopy(bytes, 0, text[column], size, bytes.length);
        textSizes[column] += bytes.length;
        return integer(bytes.length);
    }

    Batch build() {
        List<ColumnVector> vectors = new ArrayList<>();
        for (int i = 0; i < numbers.length; i++) {
            vectors.add(vector(i));
        }
        return Batch.of(schema, rows, vectors);
    }

    private ColumnVector vector(int index) {
        Field field = schema.field(index);
        long[] values = numbers[index];
        long[] validity = field.nullable() ? ColumnVector.validityFromNulls(nulls[index]) : null;
        return switch (field.type().layout()) {
            case LONGS -> LongVector.of(values, rows, validity);
            case INTS -> IntVector.of(ints(values), rows, validity);
            case DOUBLES -> {
                double[] reals = new double[rows];
                Arrays.setAll(reals, i -> Double.longBitsToDouble(values[i]));
                yield DoubleVector.of(reals, rows, validity);
            }
            case BINARIES -> {
                int[] lengths = ints(values);
                int[] starts = new int[rows];
                for (int i = 1; i < rows; i++) {
                    starts[i] = starts[i - 1] + lengths[i - 1];
                }
                yield BinaryVector.of(Arrays.copyOf(text[index], textSizes[index]), starts, lengths, rows, validity);
            }
            default -> throw new IllegalArgumentException("No generator makes " + field);
        };
    }

    private static int[] ints(long[] values) {
        int[] ints = new int[values.length];
        Arrays.setAll(ints, i -> (int) values[i]);
        return ints;
    }
}
