package dev.inlay.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import dev.inlay.InvalidValueException;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.SlotReader;
import dev.inlay.vector.ValueClass;
import dev.inlay.vector.Values;
import java.io.IOException;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the fields that are no messages, from any column whose values they can hold exactly. */
final class ScalarValues {
    private ScalarValues() {}

    /**
     * Returns null if the field cannot hold the column's type.
     *
     * @param field the one that {@code access} is for, or the key or value of that map
     */
    static @Nullable SlotValues of(
            FieldAccess access, FieldDescriptor field, PrimitiveType column, String path, ProtobufFooter footer)
            throws IOException {
        boolean text = ValueClass.STRING.canRead(column);
        return switch (field.getJavaType()) {
            case INT, LONG -> integers(field, column, path, footer);
            case FLOAT -> primitives(field, ValueClass.FLOAT, Kind.FLOAT, column, path);
            case DOUBLE -> primitives(field, ValueClass.DOUBLE, Kind.DOUBLE, column, path);
            case BOOLEAN -> primitives(field, ValueClass.BOOLEAN, Kind.BOOLEAN, column, path);
            case STRING ->
                text ? SlotValues.each(path, (vector, slot) -> Values.text((BinaryVector) vector, slot)) : null;
            case BYTE_STRING -> text ? SlotValues.each(path, ScalarValues::byteString) : null;
            case ENUM ->
                text ? enumsByName(access, field.getEnumType(), path, footer) : enumsByNumber(access, column, path);
            case MESSAGE -> null;
        };
    }

    private static ByteString byteString(ColumnVector vector, int slot) {
        BinaryVector values = (BinaryVector) vector;
        return ByteString.copyFrom(values.array(), values.start(slot), values.length(slot));
    }

    private static @Nullable SlotValues integers(
            FieldDescriptor field, PrimitiveType column, String path, ProtobufFooter footer) throws IOException {
        boolean wide = field.getJavaType() == JavaType.LONG;
        Kind signed = wide ? Kind.LONG : Kind.INT;
        if (!FieldAccess.isUnsigned(field)) {
            return primitives(field, wide ? ValueClass.LONG : ValueClass.INT, signed, column, path);
        } else if (column.kind() == (wide ? Kind.UNSIGNED_LONG : Kind.UNSIGNED_INT)
                // parquet-protobuf stores the bits of unsigned numbers in signed columns.
                || (column.kind() == signed && footer.isOfMessages())) {
            return ScalarValues::copy;
        } else if (!ValueClass.BIG_INTEGER.canRead(column)) {
            return null;
        }
        // It also widens an unwrapped UInt32Value to 64 bits as if it were signed, as a dataset does with those
        // columns.
        boolean signExtended = column.kind() == (wide ? Kind.DECIMAL : Kind.LONG) && footer.isOfMessages();
        BigInteger least = BigInteger.valueOf(!signExtended ? 0 : wide ? Long.MIN_VALUE : Integer.MIN_VALUE);
        SlotReader slots = new SlotReader(column);
        return unboxed(field, SlotValues.each(path, (vector, slot) -> {
            BigInteger value = (BigInteger) slots.toObject(vector, slot, ValueClass.BIG_INTEGER);
            if (value.compareTo(least) < 0 || value.bitLength() > (wide ? Long.SIZE : Integer.SIZE)) {
                throw new InvalidValueException(value + " does not fit " + (wide ? "uint64" : "uint32"));
            }
            return wide ? (Object) value.longValue() : (Object) value.intValue();
        }));
    }

    /** A column of the {@code same} kind already has the field's values; any other is converted and checked. */
    private static @Nullable SlotValues primitives(
            FieldDescriptor field, ValueClass target, Kind same, PrimitiveType column, String path) {
        if (column.kind() == same) {
            return ScalarValues::copy;
        }
        SlotReader slots = new SlotReader(column);
        return target.canRead(column)
                ? unboxed(field, SlotValues.each(path, (vector, slot) -> slots.toObject(vector, slot, target)))
                : null;
    }

    private static Object copy(ColumnVector vector, int from, boolean[] present) {
        int to = from + present.length;
        return switch (vector.layout()) {
            case INTS -> Arrays.copyOfRange(((IntVector) vector).array(), from, to);
            case LONGS -> Arrays.copyOfRange(((LongVector) vector).array(), from, to);
            case FLOATS -> Arrays.copyOfRange(((FloatVector) vector).array(), from, to);
            case DOUBLES -> Arrays.copyOfRange(((DoubleVector) vector).array(), from, to);
            default -> Arrays.copyOfRange(((BooleanVector) vector).array(), from, to);
        };
    }

    private static SlotValues unboxed(FieldDescriptor field, SlotValues boxes) {
        Class<?> carrier = FieldAccess.carrier(field);
        return (vector, from, present) -> {
            Object[] boxed = (Object[]) boxes.read(vector, from, present);
            Object values = Array.newInstance(carrier, boxed.length);
            for (int i = 0; i < boxed.length; i++) {
                if (present[i]) {
                    Array.set(values, i, boxed[i]);
                }
            }
            return values;
        };
    }

    private static SlotValues enumsByName(FieldAccess access, EnumDescriptor type, String path, ProtobufFooter footer)
            throws IOException {
        Map<String, @Nullable Object> known = new HashMap<>();
        footer.numbersOf(type).forEach((name, number) -> known.put(name, access.enumValue(number)));
        return SlotValues.each(path, (vector, slot) -> {
            String name = ((BinaryVector) vector).string(slot);
            Object value = known.get(name);
            if (value == null) {
                Integer number = ProtobufFooter.unknownNumber(type, name);
                value = number == null ? null : access.enumValue(number);
            }
            return found(value, access, name);
        });
    }

    private static @Nullable SlotValues enumsByNumber(FieldAccess access, PrimitiveType column, String path) {
        SlotReader slots = new SlotReader(column);
        return !column.isInteger()
                ? null
                : SlotValues.each(path, (vector, slot) -> {
                    int number = (int) slots.toLong(vector, slot, ValueClass.INT);
                    return found(access.enumValue(number), access, number);
                });
    }

    private static Object found(@Nullable Object value, FieldAccess access, Object stored) {
        if (value == null) {
            String type = FieldAccess.valueOf(access.field()).getEnumType().getFullName();
            throw new InvalidValueException("the enum " + type + " has no value " + stored);
        }
        return value;
    }
}
