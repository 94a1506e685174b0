package dev.inlay.avro;

import dev.inlay.InvalidValueException;
import dev.inlay.dataset.input.ImportOptions;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Layout;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Appends Avro's objects, generic or generated, to the vectors of an {@link AvroColumn}. One class serves every type, so
 * that no call in a row has to be dispatched. Threads may share it.
 */
final class DatumAppender {
    private final AvroColumn column;
    private final Schema schema;
    private final Schema.Type type;
    private final String path;
    private final SpecificData conversions;
    private final boolean nullable;

    /** Whether the bytes are a decimal that its vector holds as a long. */
    private final boolean isLong;

    private final DatumAppender[] children;
    private final int[] positions;

    /** The last other schema of a record that proved to have the same columns. A race merely repeats the proof. */
    private @Nullable Schema alike;

    static DatumAppender of(AvroColumn column, Collection<Conversion<?>> conversions) {
        // This kind of data model also knows generated enums, and loads no class to resolve a union.
        SpecificData all = new SpecificData();
        DatumClasses.STANDARD_CONVERSIONS.forEach(all::addLogicalTypeConversion);
        conversions.forEach(all::addLogicalTypeConversion);
        return of(column, "", all);
    }

    /** A union of null and one type needs no appender of its own. */
    private static DatumAppender of(AvroColumn column, String path, SpecificData conversions) {
        AvroColumn value = column;
        for (int i = 0; column.avro.isUnion() && !column.hasMembers && i < column.children.length; i++) {
            value = column.positions[i] < 0 ? value : column.children[i];
        }
        return new DatumAppender(value, column.field.nullable(), path, conversions);
    }

    private DatumAppender(AvroColumn column, boolean nullable, String path, SpecificData conversions) {
        this.column = column;
        this.nullable = nullable;
        this.path = path;
        this.conversions = conversions;
        schema = column.avro;
        type = schema.getType();
        isLong = column.field.type().layout() == Layout.LONGS;
        positions = column.positions;
        children = new DatumAppender[column.children.length];
        for (int i = 0; i < children.length; i++) {
            AvroColumn child = column.children[i];
            String inner = type == Schema.Type.RECORD ? ImportOptions.columnName(path, child.field.name()) : path;
            children[i] = of(child, inner, conversions);
        }
    }

    void appendRow(IndexedRecord record, BatchBuilder out) {
        checkSchema(record.getSchema());
        for (int i = 0; i < children.length; i++) {
            if (positions[i] >= 0) {
                children[i].append(record.get(i), out.column(positions[i]));
            } else {
                children[i].checkNull(record.get(i));
            }
        }
    }

    void append(@Nullable Object value, VectorBuilder out) {
        if (value == null) {
            if (!nullable) {
                throw invalid("null, which " + describe(schema) + " cannot hold");
            }
            out.appendNull();
        } else if (!appendPlain(value, out)) {
            appendConverted(value, out);
        }
    }

    /** Returns false, and appends nothing, if the value is not of a class that Avro uses for this type. */
    private boolean appendPlain(Object value, VectorBuilder out) {
        switch (type) {
            case INT, LONG -> {
                if (value instanceof Long number) {
                    out.appendStored(number);
                } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
                    out.appendStored(((Number) value).intValue());
                } else {
                    return false;
                }
            }
            case DOUBLE, FLOAT -> {
                if (value instanceof Double number) {
                    out.appendDouble(number);
                } else if (value instanceof Number) {
                    out.append(value);
                } else {
                    return false;
                }
            }
            case STRING -> {
                return appendText(value, SpecificData.CLASS_PROP, out);
            }
            default -> {
                return appendOther(value, out);
            }
        }
        return true;
    }

    private boolean appendOther(Object value, VectorBuilder out) {
        if (type == Schema.Type.RECORD && value instanceof IndexedRecord record) {
            appendRecord(record, out);
        } else if (type == Schema.Type.FIXED && value instanceof GenericFixed fixed) {
            byte[] bytes = fixed.bytes();
            if (bytes.length != schema.getFixedSize()) {
                throw invalid(bytes.length + " bytes, but " + describe(schema) + " has " + schema.getFixedSize());
            }
            appendBytes(bytes, 0, bytes.length, isLong, out);
        } else if (type == Schema.Type.ARRAY && value instanceof Collection<?> elements) {
            appendArray(elements, out);
        } else if (type == Schema.Type.BOOLEAN && value instanceof Boolean truth) {
            out.appendBoolean(truth);
        } else if (type == Schema.Type.BYTES && value instanceof ByteBuffer bytes) {
            appendBytes(bytes, isLong, out);
        } else if (type == Schema.Type.BYTES && value instanceof byte[] bytes) {
            appendBytes(bytes, 0, bytes.length, isLong, out);
        } else if (type == Schema.Type.ENUM) {
            appendSymbol(value, out);
        } else if (type == Schema.Type.MAP && value instanceof Map<?, ?> entries) {
            appendMap(entries, out);
        } else if (column.hasMembers) {
            appendMember(value, out);
        } else {
            return false;
        }
        return true;
    }

    /** @param classProperty the property by which a generated class says that it keeps this text as another class */
    private boolean appendText(Object value, String classProperty, VectorBuilder out) {
        if (value instanceof Utf8 text) {
            out.appendBytes(text.getBytes(), 0, text.getByteLength());
        } else if (value instanceof String text) {
            out.appendString(text);
        } else if (value instanceof CharSequence || schema.getProp(classProperty) != null) {
            out.appendString(value.toString());
        } else {
            return false;
        }
        return true;
    }

    private void appendRecord(IndexedRecord record, VectorBuilder out) {
        checkSchema(record.getSchema());
        for (int i = 0; i < children.length; i++) {
            if (positions[i] >= 0) {
                children[i].append(record.get(i), out.child(positions[i]));
            } else {
                children[i].checkNull(record.get(i));
            }
        }
        out.endValue();
    }

    private void appendArray(Collection<?> elements, VectorBuilder out) {
        VectorBuilder inner = out.child(0);
        for (Object element : elements) {
            children[0].append(element, inner);
        }
        out.endValue();
    }

    private void appendMap(Map<?, ?> entries, VectorBuilder out) {
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            Object key = entry.getKey();
            if (key == null || !appendText(key, SpecificData.KEY_CLASS_PROP, out.child(0))) {
                throw invalid("the key " + key + " is not text");
            }
            children[0].append(entry.getValue(), out.child(1));
        }
        out.endValue();
    }

    @SuppressWarnings("EnumOrdinal") // A generated constant may be renamed to avoid a keyword, but keeps its place.
    private void appendSymbol(Object value, VectorBuilder out) {
        String symbol = value instanceof Enum<?> constant && value instanceof GenericContainer generated
                ? generated.getSchema().getEnumSymbols().get(constant.ordinal())
                : value.toString();
        if (!schema.hasEnumSymbol(symbol)) {
            throw invalid("'" + symbol + "' is not a symbol of " + describe(schema));
        }
        out.appendString(symbol);
    }

    private void appendMember(Object value, VectorBuilder out) {
        int branch = branchOf(value);
        children[branch].append(value, out.child(positions[branch]));
        out.endValue();
    }

    private int branchOf(Object value) {
        // Several branches may take a decimal or a time, and Avro would choose the first even if the value does not fit
        // it.
        for (int i = 0; (value instanceof BigDecimal || value instanceof LocalTime) && i < children.length; i++) {
            if (column.children[i].field.type() instanceof PrimitiveType own && holdsUnchanged(own, value)) {
                return i;
            }
        }
        try {
            return conversions.resolveUnion(schema, value);
        } catch (AvroRuntimeException e) {
            throw wrongClass(value);
        }
    }

    private static boolean holdsUnchanged(PrimitiveType type, Object value) {
        return value instanceof BigDecimal number
                ? type.kind() == Kind.DECIMAL && number.scale() == type.scale() && type.fit(number) != null
                : type.kind() == Kind.TIME
                        && ((LocalTime) value).toNanoOfDay() % type.unit().nanos() == 0;
    }

    /** Appends the Java value of a logical type. */
    private void appendConverted(Object value, VectorBuilder out) {
        org.apache.avro.LogicalType logical = schema.getLogicalType();
        Conversion<?> conversion = logical == null ? null : conversions.getConversionByClass(value.getClass(), logical);
        if (conversion == null) {
            throw wrongClass(value);
        } else if (value instanceof Temporal
                || (value instanceof BigDecimal && logical instanceof LogicalTypes.Decimal)) {
            // Avro's own conversions would cut a time that is finer than its unit without a word.
            out.append(value);
            return;
        }
        Object plain;
        try {
            plain = Conversions.convertToRawType(value, schema, logical, conversion);
        } catch (RuntimeException e) {
            throw new InvalidValueException(place() + "the conversion to " + logical.getName() + " failed: " + e, e);
        }
        if (plain == null || !appendPlain(plain, out)) {
            throw wrongClass(value);
        }
    }

    /** Fields are taken by position, so a record of another schema would put its values in the wrong columns. */
    @SuppressWarnings("ReferenceEquality") // Nearly all records share one schema object, which spares comparing it.
    private void checkSchema(Schema own) {
        if (own != schema && own != alike) {
            if (!own.equals(schema)) {
                AvroColumn other = AvroColumn.of(own);
                if (!other.field.type().equals(column.field.type()) || !Arrays.equals(other.positions, positions)) {
                    throw invalid("a record of " + other.field.type() + ", but the model has " + column.field.type());
                }
            }
            alike = own;
        }
    }

    private void checkNull(@Nullable Object value) {
        if (value != null) {
            throw wrongClass(value);
        }
    }

    /** Appends what remains in the buffer, and leaves its position. */
    @SuppressWarnings("ByteBufferBackingArray") // The offset and the position are added.
    static void appendBytes(ByteBuffer value, boolean isLong, VectorBuilder out) {
        if (value.hasArray()) {
            appendBytes(value.array(), value.arrayOffset() + value.position(), value.remaining(), isLong, out);
        } else {
            byte[] copy = new byte[value.remaining()];
            value.get(value.position(), copy);
            appendBytes(copy, 0, copy.length, isLong, out);
        }
    }

    private static void appendBytes(byte[] bytes, int offset, int length, boolean isLong, VectorBuilder out) {
        if (!isLong) {
            out.appendBytes(bytes, offset, length);
        } else if (length == Long.BYTES) {
            out.appendStored((long) PrimitiveMappers.BIG_ENDIAN_LONG.get(bytes, offset));
        } else if (length < Long.BYTES) {
            long unscaled = length == 0 ? 0 : bytes[offset];
            for (int i = 1; i < length; i++) {
                unscaled = unscaled << 8 | (bytes[offset + i] & 0xFF);
            }
            out.appendStored(unscaled);
        } else {
            BigInteger unscaled = new BigInteger(bytes, offset, length);
            if (unscaled.bitLength() >= Long.SIZE) {
                throw new InvalidValueException("A decimal of " + length + " bytes has more digits than its precision");
            }
            out.appendStored(unscaled.longValue());
        }
    }

    /** A schema in a few words, for messages. */
    static String describe(Schema schema) {
        if (schema.isUnion()) {
            return schema.getTypes().stream()
                    .map(DatumAppender::describe)
                    .toList()
                    .toString();
        }
        String logical = AvroColumn.logicalName(schema);
        return schema.getName() + (logical.isEmpty() ? "" : " (" + logical + ")");
    }

    private InvalidValueException wrongClass(Object value) {
        return invalid(describe(schema) + " cannot hold a " + value.getClass().getName());
    }

    private InvalidValueException invalid(String problem) {
        return new InvalidValueException(place() + problem);
    }

    private String place() {
        return path.isEmpty() ? "The row: " : "Column '" + path + "': ";
    }
}
