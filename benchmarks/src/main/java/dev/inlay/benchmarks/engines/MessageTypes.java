package dev.inlay.benchmarks.engines;

import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** The schemas of generated tables in parquet-java's terms, which are also Trino's. */
public final class MessageTypes {
    private MessageTypes() {}

    public static MessageType of(Schema schema) {
        Types.MessageTypeBuilder message = Types.buildMessage();
        for (Field field : schema.fields()) {
            PrimitiveType type = (PrimitiveType) field.type();
            PrimitiveTypeName physical = switch (type.layout()) {
                case INTS -> PrimitiveTypeName.INT32;
                case LONGS -> PrimitiveTypeName.INT64;
                case DOUBLES -> PrimitiveTypeName.DOUBLE;
                default -> PrimitiveTypeName.BINARY;
            };
            LogicalTypeAnnotation logical = switch (type.kind()) {
                case STRING -> LogicalTypeAnnotation.stringType();
                case DATE -> LogicalTypeAnnotation.dateType();
                case DECIMAL -> LogicalTypeAnnotation.decimalType(type.scale(), type.precision());
                case TIMESTAMP -> LogicalTypeAnnotation.timestampType(false, LogicalTypeAnnotation.TimeUnit.MICROS);
                default -> null;
            };
            message.primitive(physical, field.nullable() ? Repetition.OPTIONAL : Repetition.REQUIRED)
                    .as(logical)
                    .named(field.name());
        }
        return message.named("schema");
    }
}
