package dev.inlay.reader.summary;

import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate as it was asked for.
 *
 * @param column null for a count of rows
 * @param name of the result, if the caller chose one
 */
public record AggregateCall(
        Function function,
        @Nullable ColumnPath column,
        @Nullable String name) {
    /** What is computed. */
    public enum Function {
        COUNT,
        SUM,
        MIN,
        MAX,
        AVG;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A call whose column has been found. */
    record Bound(AggregateCall call, @Nullable Operand operand) {
        /** The field of the result. Throws if the function does not suit the column's type. */
        Field result() {
            String name = call.name != null
                    ? call.name
                    : call.function
                            + (operand == null ? "" : "_" + operand.field().name());
            if (operand == null || call.function == Function.COUNT) {
                return Field.required(name, Type.int64());
            } else if (call.function == Function.MIN || call.function == Function.MAX) {
                return Field.optional(name, operand.orderedType());
            }
            PrimitiveType type = operand.numberType();
            boolean exact = call.function == Function.SUM && !type.isFloatingPoint();
            return Field.optional(name, exact ? IntegerSum.typeOfSum(type) : Type.float64());
        }

        Accumulator accumulator() {
            if (operand == null || call.function == Function.COUNT) {
                return new ValueCount(true);
            } else if (call.function == Function.MIN || call.function == Function.MAX) {
                return Extreme.of(operand.orderedType(), call.function == Function.MAX);
            }
            PrimitiveType type = operand.numberType();
            boolean average = call.function == Function.AVG;
            return type.isFloatingPoint()
                    ? new FloatingSum(average)
                    : new IntegerSum("The sum of " + operand.path(), type, average);
        }
    }

    Bound bind(Schema schema) {
        return new Bound(this, column == null ? null : Operand.of(column, schema));
    }

    @Override
    public String toString() {
        return function + "(" + (column == null ? "" : column) + ")" + (name == null ? "" : " as " + name);
    }
}
