package dev.inlay.benchmarks.engines;

import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import java.math.BigDecimal;
import java.time.LocalDate;

/** A test of a column that holds no nulls. */
public sealed interface Condition {
    Field field();

    /** The test as text that both Inlay and DuckDB take. */
    String sql();

    /** Inclusive bounds on the stored integer: days for a date, the unscaled value for a decimal. */
    record Between(Field field, long min, long max) implements Condition {
        @Override
        public String sql() {
            return field.name()
                    + (min == max ? " = " + literal(min) : " BETWEEN " + literal(min) + " AND " + literal(max));
        }

        private String literal(long value) {
            PrimitiveType type = (PrimitiveType) field.type();
            return switch (type.kind()) {
                case DATE -> "DATE '" + LocalDate.ofEpochDay(value) + "'";
                case DECIMAL -> BigDecimal.valueOf(value, type.scale()).toPlainString();
                default -> Long.toString(value);
            };
        }
    }

    /** Equality of strings. */
    record Equal(Field field, String text) implements Condition {
        @Override
        public String sql() {
            return field.name() + " = " + DuckDb.quote(text);
        }
    }
}
