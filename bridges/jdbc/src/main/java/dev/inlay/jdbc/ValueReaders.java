package dev.inlay.jdbc;

import static java.util.Objects.requireNonNull;

import dev.inlay.InvalidValueException;
import dev.inlay.jdbc.SqlType.Family;
import dev.inlay.schema.Kind;
import dev.inlay.schema.ListType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import dev.inlay.vector.VectorBuilder;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Chooses for each type the getter that loses nothing. Whether a value then fits its column is for the builder to judge. */
final class ValueReaders {
    private ValueReaders() {}

    static ValueReader of(SqlType from, Type to) {
        boolean text = isKind(to, Kind.STRING);
        ValueReader printed = ValueReaders::string;
        return switch (from.family()) {
            case BOOLEAN -> text ? printed : ValueReaders::bool;
            case BIT -> text ? printed : isKind(to, Kind.BOOLEAN) ? ValueReaders::bit : ValueReaders::integer;
            case INTEGER -> text || from.integer().kind() == Kind.UNSIGNED_LONG ? decimals(to) : ValueReaders::integer;
            case REAL -> text ? printed : ValueReaders::real;
            case DOUBLE -> text ? printed : ValueReaders::doublePrecision;
            case DECIMAL, FLOATING_DECIMAL -> decimals(to);
            // PostgreSQL's driver hands over the UTF-8 that it received, which saves decoding and encoding it.
            case TEXT -> text && from.dialect() == SqlDialect.POSTGRESQL ? ValueReaders::bytes : printed;
            case JSON, PRINTED -> printed;
            case BINARY -> ValueReaders::bytes;
            case UUID -> (row, column, out) -> out.append(row.getObject(column, UUID.class));
            case DATE -> times(from, LocalDate.class, to);
            case TIME -> times(from, LocalTime.class, to);
            case TIME_WITH_ZONE -> times(from, OffsetTime.class, to);
            case TIMESTAMP -> times(from, LocalDateTime.class, to);
            case TIMESTAMP_WITH_ZONE -> times(from, OffsetDateTime.class, to);
            case INTERVAL -> text ? printed : intervals(from, to);
            case ARRAY -> arrays(from, to);
            case UNKNOWN -> text ? printed : isKind(to, Kind.BINARY) ? ValueReaders::bytes : decimals(to);
        };
    }

    private static boolean isKind(Type type, Kind kind) {
        return type instanceof PrimitiveType primitive && primitive.kind() == kind;
    }

    private static void bool(ResultSet row, int column, VectorBuilder out) throws SQLException {
        boolean value = row.getBoolean(column);
        out.append(row.wasNull() ? null : value);
    }

    private static void bit(ResultSet row, int column, VectorBuilder out) throws SQLException {
        long value = row.getLong(column);
        if (value >>> 1 != 0) {
            throw new SQLDataException(value + " is neither 0 nor 1");
        }
        out.append(row.wasNull() ? null : value == 1);
    }

    private static void integer(ResultSet row, int column, VectorBuilder out) throws SQLException {
        long value = row.getLong(column);
        if (value == 0 && row.wasNull()) {
            out.appendNull();
        } else {
            out.appendLong(value);
        }
    }

    private static void real(ResultSet row, int column, VectorBuilder out) throws SQLException {
        float value = row.getFloat(column);
        if (row.wasNull()) {
            out.appendNull();
        } else {
            out.appendFloat(value);
        }
    }

    private static void doublePrecision(ResultSet row, int column, VectorBuilder out) throws SQLException {
        double value = row.getDouble(column);
        if (row.wasNull()) {
            out.appendNull();
        } else {
            out.appendDouble(value);
        }
    }

    private static void string(ResultSet row, int column, VectorBuilder out) throws SQLException {
        out.append(row.getString(column));
    }

    private static void bytes(ResultSet row, int column, VectorBuilder out) throws SQLException {
        byte[] value = row.getBytes(column);
        if (value == null) {
            out.appendNull();
        } else {
            out.appendBytes(value, 0, value.length);
        }
    }

    private static ValueReader decimals(Type to) {
        boolean text = isKind(to, Kind.STRING);
        return (row, column, out) -> {
            BigDecimal value;
            try {
                value = row.getBigDecimal(column);
            } catch (SQLException | RuntimeException e) {
                // Drivers fail in several ways on the values that no BigDecimal has.
                String printed = row.getString(column);
                if (printed == null || !PostgresText.NOT_FINITE.contains(printed)) {
                    throw e;
                } else if (!text && !(to instanceof PrimitiveType type && type.isFloatingPoint())) {
                    throw new SQLDataException(printed + " does not fit " + to, e);
                }
                out.append(text ? printed : (Object) Double.valueOf(printed));
                return;
            }
            if (value == null) {
                out.appendNull();
            } else if (text) {
                out.appendString(value.toPlainString());
            } else {
                out.appendDecimal(value);
            }
        };
    }

    /** Even as text they go through {@code java.time}, since a driver may print them by way of the JVM's zone. */
    private static ValueReader times(SqlType from, Class<?> type, Type to) {
        boolean text = isKind(to, Kind.STRING);
        boolean postgres = from.dialect() == SqlDialect.POSTGRESQL;
        return (row, column, out) -> {
            Object value;
            try {
                value = row.getObject(column, type);
            } catch (DateTimeException e) {
                throw new SQLDataException(
                        "the driver cannot read it (" + e.getMessage() + "); cast the column to text", e);
            }
            if (value == null) {
                out.appendNull();
                return;
            }
            String special = postgres ? PostgresText.specialTime(value) : null;
            if (text) {
                out.appendString(special != null ? special : value.toString());
                return;
            } else if (special != null) {
                throw new SQLDataException(special + " does not fit " + to);
            }
            try {
                out.append(value instanceof OffsetDateTime zoned ? zoned.toInstant() : value);
            } catch (InvalidValueException e) {
                // The builder's own advice is about records and write options, which play no part here.
                throw new SQLDataException(value + " does not fit " + to, e);
            }
        };
    }

    private static ValueReader intervals(SqlType from, Type to) {
        boolean parquets = isKind(to, Kind.INTERVAL);
        return (row, column, out) -> {
            SqlInterval value = interval(row, column, from.name());
            out.append(value == null ? null : parquets ? value.toParquet() : value.parts());
        };
    }

    /** Standard SQL has intervals of months and intervals of time. One without such fields in its name can have both. */
    private static @Nullable SqlInterval interval(ResultSet row, int column, String typeName) throws SQLException {
        if (typeName.equals("interval")) {
            String text = row.getString(column);
            return text == null ? null : SqlInterval.parse(text);
        } else if (SqlInterval.countsMonths(typeName)) {
            Period period = row.getObject(column, Period.class);
            return period == null ? null : new SqlInterval(period.toTotalMonths(), 0, 0);
        }
        Duration time = row.getObject(column, Duration.class);
        if (time == null) {
            return null;
        }
        // Both parts get the sign of the whole.
        long days = time.dividedBy(Duration.ofDays(1));
        return new SqlInterval(0, days, time.minusDays(days).toNanos());
    }

    private static ValueReader arrays(SqlType from, Type to) {
        ValueReader lists = to instanceof ListType list ? lists(from, list) : ValueReaders::string;
        if (from.dialect() != SqlDialect.POSTGRESQL) {
            return lists;
        }
        SqlType element = requireNonNull(from.element());
        boolean integers =
                element.family() == Family.INTEGER && element.integer().isSigned();
        if ((integers || element.family() == Family.TEXT) && to.equals(from.parquetType())) {
            return (row, column, out) -> PostgresArrays.append(row.getBytes(column), integers, out);
        }
        int depth = depth(to);
        return (row, column, out) -> {
            PostgresArrays.check(row.getBytes(column), depth);
            lists.read(row, column, out);
        };
    }

    private static int depth(Type type) {
        return type instanceof ListType list ? 1 + depth(list.element().type()) : 0;
    }

    private static ValueReader lists(SqlType from, ListType to) {
        SqlType element = requireNonNull(from.element());
        Type stored = to.element().type();
        // PostgreSQL's types do not tell how many dimensions an array has, so the chosen type does.
        ValueReader each = stored instanceof ListType inner && element.family() != Family.ARRAY
                ? lists(from, inner)
                : of(element, stored);
        boolean plain = hasPlainObjects(element) && stored.equals(element.parquetType());
        return (row, column, out) -> {
            Array array = row.getArray(column);
            if (array == null) {
                out.appendNull();
                return;
            }
            VectorBuilder elements = out.child(0);
            if (plain && array.getArray() instanceof Object[] values) {
                for (Object value : values) {
                    elements.append(value);
                }
            } else {
                try (ResultSet rows = array.getResultSet()) {
                    while (rows.next()) {
                        each.read(rows, 2, elements);
                    }
                }
            }
            array.free();
            out.endValue();
        };
    }

    /** Whether {@code getArray}, which is faster than a result for each array, gives such elements exactly. */
    private static boolean hasPlainObjects(SqlType element) {
        return switch (element.family()) {
            case BOOLEAN, INTEGER, REAL, DOUBLE, UUID -> true;
            default -> element.code() == Types.VARCHAR;
        };
    }
}
