package dev.inlay.writer.sort;

import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.StructVector;
import dev.inlay.vector.ValueOrder;
import dev.inlay.writer.SortKey;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column's part of the {@link RowKeys}, in the order that filters use: zeros are equal, and NaN is greatest. */
final class KeyColumn {
    private final SortKey key;
    private final List<Integer> positions;
    private final PrimitiveType type;
    private final boolean nullable;

    /** The bytes of a value, or 0 if that varies. */
    private final int width;

    KeyColumn(Schema schema, SortKey key) {
        List<Field> along = schema.fieldsAlong(key.column());
        Type last = along.get(along.size() - 1).type();
        if (!(last instanceof PrimitiveType primitive)
                || ValueOrder.of(primitive) == ValueOrder.UNDEFINED
                || !along.subList(0, along.size() - 1).stream().allMatch(field -> field.type() instanceof StructType)) {
            throw new SchemaException("Rows cannot be ordered by '" + key.column() + "' (" + last
                    + "); that takes one value for each row, of a type with an order");
        }
        this.key = key;
        this.positions = schema.positionsAlong(key.column());
        this.type = primitive;
        this.nullable = along.stream().anyMatch(Field::nullable);
        this.width = switch (primitive.layout()) {
            case BOOLEANS -> 1;
            case INTS, FLOATS -> Integer.BYTES;
            case LONGS, DOUBLES -> Long.BYTES;
            // A decimal's precision is no limit, since files hold values past it.
            default -> primitive.byteWidth();
        };
    }

    /** The keys of a batch by these columns, the first deciding. */
    static RowKeys encode(List<KeyColumn> columns, Batch batch) {
        int count = batch.rowCount();
        int fixed = 0;
        int[] offsets = null;
        for (KeyColumn column : columns) {
            fixed += column.width + (column.nullable ? 1 : 0);
            if (column.width == 0) {
                offsets = offsets == null ? new int[count + 1] : offsets;
                column.addLengths(batch, offsets);
            }
        }
        for (int row = 0; offsets != null && row < count; row++) {
            offsets[row + 1] = Math.addExact(offsets[row], offsets[row + 1] + fixed);
        }
        RowKeys keys = offsets == null ? new RowKeys(count, fixed) : new RowKeys(offsets);
        int[] cursors = new int[count];
        Arrays.setAll(cursors, keys::start);
        for (KeyColumn column : columns) {
            column.put(batch, keys.data, cursors);
        }
        return keys;
    }

    private ColumnVector vector(Batch batch, int depth) {
        int position = positions.get(depth);
        return depth == 0 ? batch.column(position) : ((StructVector) vector(batch, depth - 1)).field(position);
    }

    /** Set where neither the value nor a struct around it is null. */
    private long @Nullable [] present(Batch batch) {
        long[] present = null;
        for (int depth = 0; depth < positions.size(); depth++) {
            long[] validity = vector(batch, depth).validity();
            if (validity != null) {
                present = present == null ? Arrays.copyOf(validity, Bitmaps.words(batch.rowCount())) : present;
                for (int word = 0; word < present.length; word++) {
                    present[word] &= validity[word];
                }
            }
        }
        return present;
    }

    private void addLengths(Batch batch, int[] offsets) {
        BinaryVector values = (BinaryVector) vector(batch, positions.size() - 1);
        long[] present = present(batch);
        byte[] data = values.array();
        for (int row = 0; row < values.size(); row++) {
            if (present != null && !Bitmaps.get(present, row)) {
                continue;
            }
            if (type.kind() == Kind.DECIMAL) {
                offsets[row + 1] += Integer.BYTES + shortest(values, row).length;
            } else {
                int length = values.length(row) + 1;
                for (int at = values.start(row), end = at + values.length(row); at < end; at++) {
                    length += (data[at] & 0xFE) == 0 ? 1 : 0;
                }
                offsets[row + 1] += length;
            }
        }
    }

    private void put(Batch batch, byte[] out, int[] cursors) {
        ColumnVector vector = vector(batch, positions.size() - 1);
        long[] present = present(batch);
        long flip = key.descending() ? -1 : 0;
        long[] numbers = vector instanceof BinaryVector ? null : numbers(vector);
        for (int row = 0; row < cursors.length; row++) {
            boolean isPresent = present == null || Bitmaps.get(present, row);
            int at = cursors[row];
            if (nullable) {
                out[at++] = (byte) (isPresent == key.nullsFirst() ? 1 : 0);
            }
            cursors[row] = at + width;
            if (!isPresent) {
                continue;
            }
            if (numbers == null) {
                cursors[row] = putBytes((BinaryVector) vector, row, out, at);
                for (int i = at; flip != 0 && i < cursors[row]; i++) {
                    out[i] = (byte) ~out[i];
                }
            } else if (width == Long.BYTES) {
                RowKeys.LONG.set(out, at, numbers[row] ^ flip);
            } else if (width == Integer.BYTES) {
                RowKeys.INT.set(out, at, (int) (numbers[row] ^ flip));
            } else {
                out[at] = (byte) (numbers[row] ^ flip);
            }
        }
    }

    /** The values as unsigned numbers of {@link #width} bytes. */
    private long[] numbers(ColumnVector vector) {
        long[] numbers = new long[vector.size()];
        long sign = type.isSigned() ? 1L << (8 * width - 1) : 0;
        if (vector instanceof IntVector ints) {
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = ints.get(i) ^ sign;
            }
        } else if (vector instanceof LongVector longs) {
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = longs.get(i) ^ sign;
            }
        } else if (vector instanceof FloatVector floats) {
            for (int i = 0; i < numbers.length; i++) {
                long bits = Float.floatToIntBits(floats.get(i) + 0f);
                numbers[i] = bits ^ (bits >> 63 | sign);
            }
        } else if (vector instanceof DoubleVector doubles) {
            for (int i = 0; i < numbers.length; i++) {
                long bits = Double.doubleToLongBits(doubles.get(i) + 0d);
                numbers[i] = bits ^ (bits >> 63 | sign);
            }
        } else {
            Arrays.setAll(numbers, i -> ((BooleanVector) vector).get(i) ? 1 : 0);
        }
        return numbers;
    }

    /** Returns the end. A value of varying length ends with 0, so its own 0 and 1 are written as 1 1 and 1 2. */
    private int putBytes(BinaryVector values, int row, byte[] out, int start) {
        byte[] data = values.array();
        int from = values.start(row);
        int length = values.length(row);
        if (width == 0 && type.kind() == Kind.DECIMAL) {
            return putDecimal(shortest(values, row), out, start);
        } else if (width == 0) {
            int at = start;
            for (int i = from; i < from + length; i++) {
                if ((data[i] & 0xFE) == 0) {
                    out[at++] = 1;
                    out[at++] = (byte) (data[i] + 1);
                } else {
                    out[at++] = data[i];
                }
            }
            return at + 1;
        }
        int kept = Math.min(width, length);
        System.arraycopy(data, from + length - kept, out, start + width - kept, kept);
        if (type.kind() == Kind.DECIMAL) {
            Arrays.fill(out, start, start + width - kept, (byte) (length == 0 ? 0 : data[from] >> 7));
            out[start] ^= Byte.MIN_VALUE;
        }
        return start + width;
    }

    /** In their shortest form, longer numbers lie further from zero, so the signed length comes first. */
    private static int putDecimal(byte[] number, byte[] out, int start) {
        RowKeys.INT.set(out, start, (number[0] < 0 ? -number.length : number.length) ^ Integer.MIN_VALUE);
        System.arraycopy(number, 0, out, start + Integer.BYTES, number.length);
        return start + Integer.BYTES + number.length;
    }

    private static byte[] shortest(BinaryVector decimals, int row) {
        return decimals.decimal(row, 0).unscaledValue().toByteArray();
    }
}
