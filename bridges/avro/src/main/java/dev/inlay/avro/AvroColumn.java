package dev.inlay.avro;

import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Layout;
import dev.inlay.schema.ListType;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.MapType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.VectorBuilder;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** An Avro schema as a Parquet field, and how its values get from Avro's decoder into a vector with no object between. */
final class AvroColumn {
    /** A named record may be used many times over, so a short schema can describe any number of fields. */
    private static final int MAX_FIELDS = 100_000;

    final Field field;
    private final org.apache.avro.Schema avro;

    /** A record's fields, an array's elements, a map's values, or a union's branches. */
    private final AvroColumn[] children;

    /** For each branch of a union of several types its member of the struct, or -1 for null. */
    private final int[] members;

    private final boolean isBigDecimal;
    private byte[] fixed = {};
    private @Nullable ByteBuffer bytes;

    /** The records that are being described, and how many fields there are so far. */
    private static final class Walk {
        final Set<String> open = new HashSet<>();
        int fields;
    }

    AvroColumn(org.apache.avro.Schema avro) {
        this("value", avro, new Walk());
    }

    private AvroColumn(String name, org.apache.avro.Schema avro, Walk walk) {
        if (++walk.fields > MAX_FIELDS) {
            throw new SchemaException(String.format(Locale.ROOT, "its schema has more than %,d fields", MAX_FIELDS));
        }
        this.avro = avro;
        isBigDecimal = avro.getLogicalType() instanceof LogicalTypes.BigDecimal;
        children = children(name, avro, walk).toArray(AvroColumn[]::new);
        List<Field> fields = new ArrayList<>();
        members = new int[children.length];
        for (int i = 0; i < children.length; i++) {
            members[i] = children[i].isNull() ? -1 : fields.size();
            if (!children[i].isNull()) {
                fields.add(Field.optional("member" + fields.size(), children[i].field.type()));
            }
        }
        field = switch (avro.getType()) {
            case RECORD -> Field.required(name, new StructType(recordFields()));
            case ARRAY -> Field.required(name, new ListType(children[0].field));
            case MAP -> Field.required(name, new MapType(Field.required("key", Type.string()), children[0].field));
            case UNION -> new Field(name, unionType(fields), fields.size() < children.length || fields.isEmpty(), null);
            default -> new Field(name, primitive(avro), isNull(), null);
        };
    }

    private static List<AvroColumn> children(String name, org.apache.avro.Schema avro, Walk walk) {
        return switch (avro.getType()) {
            case RECORD -> {
                if (!walk.open.add(avro.getFullName())) {
                    throw new SchemaException("the record " + avro.getFullName() + " contains itself, in '" + name
                            + "', which no Parquet schema can");
                }
                List<AvroColumn> fields = avro.getFields().stream()
                        .map(field -> new AvroColumn(field.name(), field.schema(), walk))
                        .toList();
                walk.open.remove(avro.getFullName());
                yield fields;
            }
            case ARRAY -> List.of(new AvroColumn(name, avro.getElementType(), walk));
            case MAP -> List.of(new AvroColumn(name, avro.getValueType(), walk));
            case UNION ->
                avro.getTypes().stream()
                        .map(type -> new AvroColumn(name, type, walk))
                        .toList();
            default -> List.of();
        };
    }

    private List<Field> recordFields() {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < children.length; i++) {
            Object id = avro.getFields().get(i).getObjectProp("field-id");
            fields.add(id instanceof Integer number ? children[i].field.withId(number) : children[i].field);
        }
        return fields;
    }

    private static Type unionType(List<Field> members) {
        if (members.isEmpty()) {
            return PrimitiveType.of(PhysicalType.INT32, LogicalType.Simple.UNKNOWN);
        }
        return members.size() == 1 ? members.get(0).type() : new StructType(members);
    }

    private static Type primitive(org.apache.avro.Schema avro) {
        if (avro.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return Type.decimal(decimal.getPrecision(), decimal.getScale());
        }
        String logical =
                avro.getLogicalType() == null ? "" : avro.getLogicalType().getName();
        return switch (logical) {
            case "date" -> Type.date();
            case "time-millis", "time-micros" -> Type.time(unit(logical));
            case "timestamp-millis", "timestamp-micros", "timestamp-nanos" -> Type.timestamp(unit(logical));
            case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
                Type.localTimestamp(unit(logical));
            case "duration" -> Type.interval();
            // Each value has a scale of its own.
            case "big-decimal" -> Type.string();
            default ->
                switch (avro.getType()) {
                    case BOOLEAN -> Type.bool();
                    case INT -> Type.int32();
                    case LONG -> Type.int64();
                    case FLOAT -> Type.float32();
                    case DOUBLE -> Type.float64();
                    case STRING, ENUM -> Type.string();
                    case BYTES -> Type.binary();
                    case FIXED ->
                        logical.equals("uuid")
                                ? Type.uuid()
                                : avro.getFixedSize() == 0 ? Type.binary() : Type.fixed(avro.getFixedSize());
                    default -> unionType(List.of());
                };
        };
    }

    private static TimeUnit unit(String logical) {
        return TimeUnit.valueOf(logical.substring(logical.lastIndexOf('-') + 1).toUpperCase(Locale.ROOT));
    }

    private boolean isNull() {
        return avro.getType() == org.apache.avro.Schema.Type.NULL;
    }

    private boolean isRecord() {
        return avro.getType() == org.apache.avro.Schema.Type.RECORD;
    }

    /** The columns of a file of these values: a record's fields, or else the one column "value". */
    Schema rowSchema() {
        return isRecord() ? Schema.of(field.type().children()) : Schema.of(field);
    }

    void readRow(Decoder in, BatchBuilder rows) throws IOException {
        if (isRecord()) {
            for (int i = 0; i < children.length; i++) {
                children[i].read(in, rows.column(i));
            }
        } else {
            read(in, rows.column(0));
        }
        rows.endRow();
    }

    private void read(Decoder in, VectorBuilder out) throws IOException {
        switch (avro.getType()) {
            case NULL -> out.appendNull();
            case BOOLEAN -> out.appendBoolean(in.readBoolean());
            case INT -> out.appendStored(in.readInt());
            case LONG -> out.appendStored(in.readLong());
            case FLOAT -> out.appendFloat(in.readFloat());
            case DOUBLE -> out.appendDouble(in.readDouble());
            case ENUM -> out.appendString(avro.getEnumSymbols().get(in.readEnum()));
            case STRING, BYTES -> readBytes(in, out);
            case FIXED -> {
                fixed = fixed.length == avro.getFixedSize() ? fixed : new byte[avro.getFixedSize()];
                in.readFixed(fixed);
                append(out, fixed, fixed.length);
            }
            case UNION -> readUnion(in, out);
            case RECORD -> {
                for (int i = 0; i < children.length; i++) {
                    children[i].read(in, out.child(i));
                }
                out.endValue();
            }
            case ARRAY -> {
                for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
                    children[0].read(in, out.child(0));
                }
                out.endValue();
            }
            case MAP -> {
                for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
                    readBytes(in, out.child(0));
                    children[0].read(in, out.child(1));
                }
                out.endValue();
            }
        }
    }

    private void readUnion(Decoder in, VectorBuilder out) throws IOException {
        int branch = in.readIndex();
        AvroColumn child = children[branch];
        if (members[branch] < 0 || child.field.type() == field.type()) {
            child.read(in, out);
        } else {
            child.read(in, out.child(members[branch]));
            out.endValue();
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // Avro allocates the buffer on the heap, and fills it from its start.
    private void readBytes(Decoder in, VectorBuilder out) throws IOException {
        ByteBuffer value = in.readBytes(bytes);
        bytes = value;
        if (isBigDecimal) {
            out.appendString(new Conversions.BigDecimalConversion()
                    .fromBytes(value, avro, avro.getLogicalType())
                    .toString());
        } else {
            append(out, value.array(), value.limit());
        }
    }

    private void append(VectorBuilder out, byte[] value, int length) {
        if (field.type().layout() == Layout.LONGS) {
            out.appendStored(length == 0 ? 0 : new BigInteger(value, 0, length).longValueExact());
        } else {
            out.appendBytes(value, 0, length);
        }
    }
}
