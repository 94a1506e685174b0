package dev.inlay.arrow;

import dev.inlay.InvalidValueException;
import dev.inlay.LimitExceededException;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.Float16;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Copies the first {@code size} values of a primitive Arrow vector. Null slots may hold anything. */
final class ValueImport {
    private static final long MILLIS_PER_DAY = 86_400_000;

    private final FieldVector vector;
    private final ArrowType arrow;
    private final int size;
    private final long @Nullable [] validity;

    ValueImport(FieldVector vector, int size, long @Nullable [] validity) {
        this.vector = vector;
        this.arrow = vector.getField().getType();
        this.size = size;
        this.validity = validity;
    }

    ColumnVector copy(PrimitiveType type) {
        return switch (type.layout()) {
            case BOOLEANS -> booleans();
            case INTS -> IntVector.of(ints(type), size, validity);
            case LONGS -> LongVector.of(type.kind() == Kind.DECIMAL ? shortDecimals() : longs(), size, validity);
            case FLOATS -> floats(type.kind() == Kind.FLOAT16);
            case DOUBLES -> {
                double[] values = new double[size];
                values().asDoubleBuffer().get(values);
                yield DoubleVector.of(values, size, validity);
            }
            default -> vector instanceof BaseFixedWidthVector ? fixed(type.kind() == Kind.DECIMAL) : variable();
        };
    }

    private BooleanVector booleans() {
        long[] bits = bits(vector.getDataBuffer(), size);
        boolean[] values = new boolean[size];
        for (int i = 0; i < size; i++) {
            values[i] = Bitmaps.get(bits, i);
        }
        return BooleanVector.of(values, size, validity);
    }

    private int[] ints(PrimitiveType type) {
        ByteBuffer in = values();
        int[] values = new int[size];
        int mask = type.isSigned() ? -1 : (1 << (8 * width())) - 1;
        switch (width()) {
            case 1 -> Arrays.setAll(values, i -> in.get(i) & mask);
            case 2 -> Arrays.setAll(values, i -> in.getShort(2 * i) & mask);
            case 4 -> in.asIntBuffer().get(values);
            default -> Arrays.setAll(values, i -> isNull(i) ? 0 : days(in.getLong(8 * i)));
        }
        if (arrow instanceof ArrowType.Time time && isSeconds(time.getUnit())) {
            Arrays.setAll(values, i -> isNull(i) ? 0 : (int) millis(values[i], Integer.MAX_VALUE));
        }
        return values;
    }

    private long[] longs() {
        long[] values = new long[size];
        values().asLongBuffer().get(values);
        if (arrow instanceof ArrowType.Timestamp timestamp && isSeconds(timestamp.getUnit())) {
            Arrays.setAll(values, i -> isNull(i) ? 0 : millis(values[i], Long.MAX_VALUE));
        }
        return values;
    }

    private static boolean isSeconds(org.apache.arrow.vector.types.TimeUnit unit) {
        return unit == org.apache.arrow.vector.types.TimeUnit.SECOND;
    }

    private static long millis(long seconds, long max) {
        if (seconds > max / 1000 || seconds < -max / 1000) {
            throw new InvalidValueException(seconds + " seconds overflow the milliseconds that Parquet stores");
        }
        return seconds * 1000;
    }

    private static int days(long millis) {
        int days = (int) (millis / MILLIS_PER_DAY);
        if (days * MILLIS_PER_DAY != millis) {
            throw new InvalidValueException(millis + " ms from 1970 is not the start of a day that a date can hold");
        }
        return days;
    }

    private FloatVector floats(boolean half) {
        ByteBuffer in = values();
        float[] values = new float[size];
        if (half) {
            for (int i = 0; i < size; i++) {
                values[i] = Float16.toFloat(in.getShort(2 * i));
            }
        } else {
            in.asFloatBuffer().get(values);
        }
        return FloatVector.of(values, size, validity);
    }

    private long[] shortDecimals() {
        ByteBuffer in = values();
        int width = width();
        long[] values = new long[size];
        for (int i = 0; i < size; i++) {
            values[i] = in.getLong(width * i);
            for (int word = 8; word < width; word += 8) {
                if (in.getLong(width * i + word) != values[i] >> 63 && !isNull(i)) {
                    throw new InvalidValueException(vector.getObject(i) + " has more digits than " + arrow + " allows");
                }
            }
        }
        return values;
    }

    /** Decimals are little-endian in Arrow and big-endian in Parquet: reversing all bytes turns each, and their order. */
    private BinaryVector fixed(boolean decimals) {
        int width = width();
        ByteBuffer in = values();
        byte[] data = new byte[in.remaining()];
        if (decimals) {
            for (int i = 0; i < data.length; i++) {
                data[i] = in.get(data.length - 1 - i);
            }
        } else {
            in.get(data);
        }
        int[] starts = new int[size];
        int[] lengths = new int[size];
        Arrays.setAll(starts, i -> width * (decimals ? size - 1 - i : i));
        Arrays.fill(lengths, width);
        return BinaryVector.of(data, starts, lengths, size, validity);
    }

    private BinaryVector variable() {
        if (vector instanceof BaseVariableWidthViewVector views) {
            byte[][] values = new byte[size][];
            Arrays.setAll(values, i -> isNull(i) ? null : views.get(i));
            return BinaryVector.of(values);
        }
        int[] starts = offsets(vector.getOffsetBuffer(), size, vector instanceof BaseLargeVariableWidthVector);
        int[] lengths = new int[size];
        for (int i = 0; i < size; i++) {
            lengths[i] = starts[i + 1] - starts[i];
        }
        ByteBuffer in = view(vector.getDataBuffer(), starts[size]);
        byte[] data = new byte[in.remaining()];
        in.get(data);
        return BinaryVector.of(data, starts, lengths, size, validity);
    }

    private boolean isNull(int index) {
        return validity != null && !Bitmaps.get(validity, index);
    }

    private int width() {
        return ((BaseFixedWidthVector) vector).getTypeWidth();
    }

    private ByteBuffer values() {
        return view(vector.getDataBuffer(), (long) width() * size);
    }

    static long[] bits(ArrowBuf buffer, int size) {
        long[] words = new long[Bitmaps.words(size)];
        ByteBuffer padded = ByteBuffer.allocate(8 * words.length).put(view(buffer, (size + 7L) / 8));
        padded.rewind().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words);
        return words;
    }

    /** An empty vector may have no offsets at all. */
    static int[] offsets(ArrowBuf buffer, int size, boolean large) {
        int[] offsets = new int[size + 1];
        if (size > 0 && large) {
            ByteBuffer in = view(buffer, 8L * offsets.length);
            Arrays.setAll(offsets, i -> checkedSize(in.getLong(8 * i)));
        } else if (size > 0) {
            view(buffer, 4L * offsets.length).asIntBuffer().get(offsets);
        }
        return offsets;
    }

    static int checkedSize(long count) {
        if (count > Integer.MAX_VALUE - 8) {
            throw new LimitExceededException(
                    "A vector holds " + count + " bytes or elements, too many for one batch; write the root in slices");
        }
        return (int) count;
    }

    /** Arrow's own bounds checks can be switched off, and this memory is not the heap's. */
    private static ByteBuffer view(ArrowBuf buffer, long bytes) {
        if (bytes < 0 || bytes > buffer.capacity()) {
            throw new InvalidValueException(
                    "A buffer has " + buffer.capacity() + " bytes where " + bytes + " are needed");
        }
        return buffer.nioBuffer(0, checkedSize(bytes)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
