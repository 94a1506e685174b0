package dev.inlay.benchmarks.jdk25;

import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

/** Trino's types for the columns of generated tables. */
final class TrinoTypes {
    private TrinoTypes() {}

    static Type of(Field field) {
        PrimitiveType type = (PrimitiveType) field.type();
        return switch (type.kind()) {
            case INT -> IntegerType.INTEGER;
            case LONG -> BigintType.BIGINT;
            case DOUBLE -> DoubleType.DOUBLE;
            case DECIMAL -> DecimalType.createDecimalType(type.precision(), type.scale());
            case DATE -> DateType.DATE;
            case TIMESTAMP -> TimestampType.TIMESTAMP_MICROS;
            case STRING -> VarcharType.VARCHAR;
            default -> throw new IllegalArgumentException("No table has a column like " + field);
        };
    }
}
