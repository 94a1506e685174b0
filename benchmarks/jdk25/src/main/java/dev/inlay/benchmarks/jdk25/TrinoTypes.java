package dev.inlay.benchmarks.jdk25;

import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.VarcharType;
import java.util.List;

/** Trino's types for the columns of generated tables. */
final class TrinoTypes {
    private static final TypeOperators OPERATORS = new TypeOperators();

    private TrinoTypes() {}

    static Type of(Field field) {
        List<Field> children = field.type().children();
        return switch (field.type().layout()) {
            case LISTS -> new ArrayType(of(children.get(0)));
            case MAPS -> new MapType(of(children.get(0)), of(children.get(1)), OPERATORS);
            case STRUCTS ->
                RowType.from(children.stream()
                        .map(child -> RowType.field(child.name(), of(child)))
                        .toList());
            default -> of((PrimitiveType) field.type());
        };
    }

    static Type of(PrimitiveType type) {
        return switch (type.kind()) {
            case BOOLEAN -> BooleanType.BOOLEAN;
            case FLOAT -> RealType.REAL;
            case INT -> IntegerType.INTEGER;
            case LONG -> BigintType.BIGINT;
            case DOUBLE -> DoubleType.DOUBLE;
            case DECIMAL -> DecimalType.createDecimalType(type.precision(), type.scale());
            case DATE -> DateType.DATE;
            case TIMESTAMP -> TimestampType.TIMESTAMP_MICROS;
            case STRING -> VarcharType.VARCHAR;
            default -> throw new IllegalArgumentException("No table has a column of " + type);
        };
    }
}
