package dev.inlay.arrow;

import dev.inlay.UnsupportedFeatureException;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Layout;
import dev.inlay.schema.ListType;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.MapType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Parquet's fields as Arrow's. */
final class ArrowFields {
    // The metadata by which Arrow's other implementations mark a field's id, and a UUID.
    static final String FIELD_ID = "PARQUET:field_id";
    static final String EXTENSION = "ARROW:extension:name";
    static final String UUID_EXTENSION = "arrow.uuid";

    private static final int MAX_DIGITS_IN_128_BITS = 38;
    private static final int MAX_DIGITS_IN_256_BITS = 76;

    private ArrowFields() {}

    static Schema of(dev.inlay.schema.Schema schema) {
        return new Schema(schema.fields().stream().map(ArrowFields::of).toList());
    }

    /** The bytes that Arrow gives a decimal. */
    static int decimalBytes(PrimitiveType type) {
        return type.precision() <= MAX_DIGITS_IN_128_BITS ? 16 : 32;
    }

    private static Field of(dev.inlay.schema.Field field) {
        Type type = field.type();
        Map<String, String> metadata = new HashMap<>();
        if (field.id() != null) {
            metadata.put(FIELD_ID, field.id().toString());
        }
        List<Field> children = type.children().stream().map(ArrowFields::of).toList();
        ArrowType arrow;
        if (type instanceof PrimitiveType primitive) {
            arrow = primitive(primitive, field.name());
            if (primitive.kind() == Kind.UUID) {
                metadata.put(EXTENSION, UUID_EXTENSION);
            }
        } else if (type instanceof MapType map) {
            arrow = new ArrowType.Map(false);
            List<Field> pair = List.of(of(map.key().withNullable(false)), children.get(1));
            children = List.of(new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), pair));
        } else {
            arrow = type instanceof ListType ? ArrowType.List.INSTANCE : ArrowType.Struct.INSTANCE;
        }
        return new Field(field.name(), new FieldType(field.nullable(), arrow, null, metadata), children);
    }

    private static ArrowType primitive(PrimitiveType type, String name) {
        if (type.logical() == LogicalType.Simple.UNKNOWN) {
            return ArrowType.Null.INSTANCE;
        } else if (type.precision() > MAX_DIGITS_IN_256_BITS) {
            throw new UnsupportedFeatureException("Column '" + name + "' is " + type + ", but Arrow's decimals end at "
                    + MAX_DIGITS_IN_256_BITS + " digits; leave it out with select()");
        }
        return switch (type.kind()) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case FLOAT16 -> new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 8 * decimalBytes(type));
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(unit(type), 8 * type.byteWidth());
            case TIMESTAMP, INT96 -> new ArrowType.Timestamp(unit(type), type.isInstant() ? "UTC" : null);
            case STRING -> ArrowType.Utf8.INSTANCE;
            default ->
                type.layout() != Layout.BINARIES
                        ? new ArrowType.Int(bits(type), type.isSigned())
                        : type.length() > 0 ? new ArrowType.FixedSizeBinary(type.length()) : ArrowType.Binary.INSTANCE;
        };
    }

    /** The bits of an integer, with its sign. */
    static int bits(PrimitiveType type) {
        return type.magnitudeBits() + (type.isSigned() ? 1 : 0);
    }

    private static TimeUnit unit(PrimitiveType type) {
        return switch (type.unit()) {
            case MILLIS -> TimeUnit.MILLISECOND;
            case MICROS -> TimeUnit.MICROSECOND;
            case NANOS -> TimeUnit.NANOSECOND;
        };
    }
}
